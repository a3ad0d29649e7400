"""Files: bring your own weights and digits, and take ours away."""

import numpy as np

from thetalab.data import files, shelf
from thetalab.data.digits import CLASSES, Digits
from thetalab.data.shelf import Model
from thetalab.ui import chrome, classroom, fields
from thetalab.ui import controls as c
from thetalab.ui.lesson import Fold
from thetalab.ui.lessons.shared import DigitLesson, stats
from thetalab.views import digit_figures, raster, reasons
from thetalab.views.text import shape

ORDERS = {0: "Row by row", 1: "Column by column"}


def _found(names: str, notes: list[str]) -> str:
    items = "".join(f"<li>{c.plain(note)}</li>" for note in notes)
    return f'<div class="found" tabindex="0"><b>{c.plain(names)}</b><ul>{items}</ul></div>'


class Files(DigitLesson):
    path = "files"

    open = fields.choice("", "why")
    model = fields.choice("network", *shelf.MODELS, *shelf.OWN_MODELS)  # The one to download.
    seed = fields.whole(1, 0, 10**6)  # The worksheet's.
    loaded = fields.flag()  # The link was made with weights, which it cannot carry.

    weights: files.Weights | None = None
    weight_names = digit_names = ""

    @property
    def dataset(self) -> files.Dataset | None:
        return self.digits if isinstance(self.digits, files.Dataset) else None

    def settle(self) -> None:
        super().settle()
        if (self.loaded and not self.weights) or self.model not in self.visitor.shelf.names:
            self.visitor.notify("This link was made with someone’s own model, which a link cannot carry.")
            self.model = Files.model.default
        self.loaded = self.weights is not None

    def on_weights(self, _: str) -> None:
        with self.visitor.uploads() as paths:
            self.use_weights(files.read_weights(*paths))
        self.weight_names, self.model = ", ".join(path.name for path in paths), "loaded"

    def on_convention(self, name: str, text: str) -> None:
        if self.weights:
            self.use_weights(self.weights.reread(**{name: text == "1"}))

    def use_weights(self, weights: files.Weights) -> None:
        self.weights = weights
        about = "We cannot know which digits these weights were trained on, so none count as held out."
        self.visitor.shelf.own_models["loaded"] = Model("Loaded", weights.network, about)

    def on_dataset(self, _: str) -> None:
        limit = classroom.MAX_IMAGES if classroom.ADDRESSES else files.MAX_IMAGES
        with self.visitor.uploads() as paths:
            self.use_digits(files.read_dataset(*paths, max_images=limit))
        self.digit_names = ", ".join(path.name for path in paths)

    def on_reading(self, name: str, text: str) -> None:
        if dataset := self.dataset:
            self.use_digits(
                dataset.reread(label_shift=int(text))
                if name == "label_shift"
                else dataset.reread(**{name: text == "1"})
            )

    def use_digits(self, digits: Digits | None) -> None:
        super().use_digits(digits)
        for name in self.visitor.shelf.names:  # Now, so that the predictor opens as quickly as before.
            self.visitor.shelf.model(name).answers(self.digits)

    def on_predict(self, _: str) -> None:
        deep = self.weights is not None and len(self.weights.network.thetas) > 1
        self.visitor.go("predictor", **{"model:right" if deep else "model:left": "loaded"})

    def on_browse(self, _: str) -> None:
        self.visitor.go("digits")

    def download(self, name: str) -> bytes:
        model, digits = self.visitor.shelf.model(self.model), self.digits
        if name == f"worksheet-{self.seed}.pdf":
            from thetalab.views import worksheet

            return worksheet.worksheet_pdf(self.seed)
        mask = list(model.groups(digits).values())[-1]
        return {
            f"{self.model}.mat": lambda: files.weights_bytes(model.net, ".mat"),
            f"{self.model}.npz": lambda: files.weights_bytes(model.net, ".npz"),
            f"{self.model}-report.csv": lambda: files.report_csv(digits.y[mask], model.answers(digits)[mask]),
            f"{self.model}-predictions.csv": lambda: files.predictions_csv(digits, model.net),
            "ex3data1.mat": lambda: files.dataset_bytes(digits),
        }[name]()

    def hint(self) -> str:
        return (
            "Drop ex3weights.mat, or weights that you trained yourself, and see how they were read and how they score."
        )

    def stage(self) -> str:
        return (
            c.part("weights", self.weights_card())
            + c.part("digits", self.digits_card())
            + c.part("out", self.out_card())
        )

    def weights_card(self) -> str:
        chooser = c.file_input("Choose or drop weights", "weights", multiple=True)
        if not (weights := self.weights):
            words = (
                "MATLAB or Octave .mat, .npz, .npy, CSV or text: one file, or one for each matrix, under any names. "
                "The order of pixels and labels is worked out for you."
            )
            return c.card("upload empty", "Your weights", chooser, c.note(words), save=False)
        net = weights.network
        images = (
            digit_figures.picture(reasons.weight_image(net, k), "", "crisp framed")
            for k in range(min(net.sizes[1], CLASSES))
        )
        return c.card(
            "upload",
            c.aside("Your weights", f"{shape(net.sizes, '-')}"),
            chooser,
            stats(self.visitor.shelf.model("loaded").accuracies(self.digits), "Accuracy of your weights"),
            c.box("strip", *images),
            c.status("How the weights were read", _found(self.weight_names, weights.notes), "reading"),
            c.row(
                c.select("Pixels", "convention:by_columns", ORDERS, int(weights.by_columns)),
                c.select("0 is output", "convention:zero_last", {0: "first", 1: "last"}, int(weights.zero_last)),
            ),
            c.button("Try them in the predictor" + c.icon("next"), "predict", css="primary"),
            save=False,
        )

    def digits_card(self) -> str:
        chooser = c.file_input("Choose or drop digits", "dataset", multiple=True)
        if not (dataset := self.dataset):
            words = (
                "ex3data1.mat, X.npy with y.npy, .npz, CSV, or MNIST’s IDX files. They replace the built-in digits on "
                "Digits, Predictor and Train until you bring those back."
            )
            return c.card("upload empty", "Your digits", chooser, c.note(words), save=False)
        spread = np.argsort(dataset.y, kind="stable")[
            ((np.arange(CLASSES) + 0.5) * len(dataset.y) / CLASSES).astype(int)
        ]
        preview = (
            digit_figures.captioned(raster.ink(dataset.X[i]), str(dataset.y[i])) for i in dict.fromkeys(spread.tolist())
        )
        shifts = {0: "as they are; 10 is 0", -1: "minus 1", 1: "plus 1"}
        ends = {1: "first", 0: "last"}
        return c.card(
            "upload",
            c.aside("Your digits", f"{len(dataset.y):,} images"),
            chooser,
            c.note("They should stand upright, light on dark, above their labels."),
            c.box("strip", *preview),
            c.status("How the digits were read", _found(self.digit_names, dataset.notes), "reading"),
            c.row(
                c.select("Pixel order", "reading:by_columns", ORDERS, int(dataset.by_columns)),
                c.select("Ink", "reading:inverted", {0: "light", 1: "dark"}, int(dataset.inverted)),
                c.select("Labels", "reading:label_shift", shifts, dataset.label_shift),
                ""
                if dataset.label_first is None
                else c.select("Column", "reading:label_first", ends, int(dataset.label_first)),
            ),
            c.box(
                "pair",
                c.button("Back to the built-in digits", "builtin"),
                c.button("Browse them" + c.icon("next"), "browse", css="primary"),
            ),
            save=False,
        )

    def out_card(self) -> str:
        own, name = self.visitor.shelf, self.model
        group = list(own.model(name).groups(self.digits))[-1]
        return c.card(
            "out",
            "Take away",
            c.select("Model", "model", {key: own.model(key).title for key in own.names}, name),
            c.download(".mat, for the exercise’s code", f"{name}.mat"),
            c.download(".npz, for Python", f"{name}.npz"),
            c.download(f"Report ({group}), CSV", f"{name}-report.csv"),
            c.download("Predictions, CSV", f"{name}-predictions.csv"),
            f"<h3>{'Your' if self.own else 'The'} {len(self.digits.y):,} digits</h3>",
            c.download("ex3data1.mat", "ex3data1.mat"),
            "<h3>Worksheet</h3>",
            c.note("Gates and a forward pass by hand, with the answer key. Each seed gives other questions."),
            c.row(
                c.box("field", "<span>Seed</span>", c.number_box("Seed", "seed", self.seed, "1")),
                c.download("PDF", f"worksheet-{self.seed}.pdf", "Worksheet as PDF"),
            ),
            save=False,
        )

    def folds(self) -> dict[str, Fold]:
        return {
            "why": chrome.why(
                "Two conventions: The course flattens images column by column and makes 0 the last output. Python code "
                "mostly does neither. Your weights are scored each way on the built-in digits, and the best is kept.",
                "When nothing fits: An accuracy near 10% in every convention means that the weights belong to other "
                "images, another activation, or a run that went wrong. See the predictor’s “Common mistakes”.",
                "Your files stay yours: They are read on the computer that runs ThetaLab and deleted at once. What was "
                "read is kept for this browser tab alone, until you close it.",
            )
        }
