"""The Files page: the visitor's weights, their digits, and what there is to download."""

import numpy as np
from markupsafe import Markup

from thetalab.data import files
from thetalab.data.digits import CLASSES
from thetalab.data.scored import group_name
from thetalab.engine import controls as c
from thetalab.engine import room
from thetalab.engine.lesson import Fold
from thetalab.engine.workers import apart
from thetalab.homework.notebooks import NOTEBOOKS, notebook
from thetalab.lessons.files.explanations import explanations
from thetalab.lessons.files.state import FileState
from thetalab.locale import N_, _
from thetalab.locations import IN_BROWSER
from thetalab.views import digit_figures, model_figures, raster
from thetalab.views.markup import Child, bold, box, tag
from thetalab.views.text import shape

ONLY_SMALL = N_(
    "Your digits have no 28×28 form. So this score is that of the nearest network with 400 inputs, not the model’s own."
)


def _found(label: str, names: str, notes: list[str]) -> Markup:
    found = tag("div", bold(names), tag("ul", [tag("li", note) for note in notes]), css="found", tabindex=0)
    return c.status(label, found, css="reading")


def _option(name: str, option: files.Option) -> Markup:
    return c.select(
        option.label,
        f"convention:{name}",
        dict(enumerate(option.choices.values())),
        list(option.choices).index(option.chosen),
    )


def _orders() -> dict[int, str]:
    return {0: _("Row by row"), 1: _("Column by column")}


class Files(FileState):
    def download(self, name: str) -> bytes:
        model, digits = self.workspace.model(self.model), self.digits
        if name in (f"worksheet-{self.seed}.pdf", f"worksheet-{self.seed}-key.pdf"):
            from thetalab.views import worksheet

            sheets = self.seed, self.variants, self.topics, "key" in name
            # Sixty of them take many seconds, which a class must not wait for.
            return apart(worksheet.worksheet_pdf, *sheets) if room.ADDRESSES else worksheet.worksheet_pdf(*sheets)
        if name in NOTEBOOKS:
            return notebook(name, room.ADDRESSES[0] if room.ADDRESSES else room.OWN_ADDRESS)
        mask = model.fairest(digits)[1]
        return {
            f"{self.model}.mat": lambda: files.weights_bytes(model.net, ".mat"),
            f"{self.model}.npz": lambda: files.weights_bytes(model.net, ".npz"),
            f"{self.model}-report.csv": lambda: files.report_csv(digits.y[mask], model.answers(digits)[mask]),
            f"{self.model}-predictions.csv": lambda: files.predictions_csv(digits, model),
            "ex3data1.mat": lambda: files.dataset_bytes(digits),
        }[name]()

    def hint(self) -> str:
        return _(
            "Choose ex3weights.mat, or weights that you trained yourself, and see how they were read and how they "
            "score."
        )

    def stage(self) -> Child:
        drop = self.card(
            "bring", None, c.file_input(_("Choose or drop weights, digits, points or a guide"), "any", multiple=True)
        )
        return [drop, self.weights_card(), self.digits_card(), self.out_card(), self.class_card()]

    def folds(self) -> dict[str, Fold]:
        return explanations()

    def weights_card(self) -> Markup:
        if not (weights := self.workspace.weights):
            words = _(
                "Keras (.keras, .h5), PyTorch (.pt, .pth, .safetensors), MATLAB or Octave (.mat), NumPy, CSV or text,"
                " for 400 or 784 pixels. "
                "What the file does not say is worked out for you."
            )
            lack = IN_BROWSER and c.note(_("Keras files need the installed app."))
            return self.card("weights", _("Your weights"), c.note(words), lack, css="upload empty", save=False)
        net = weights.network
        images = (
            digit_figures.picture(model_figures.weight_image(net, k), "", "crisp framed")
            for k in range(min(net.sizes[1], CLASSES))
        )
        return self.card(
            "weights",
            c.aside(_("Your weights"), shape(weights.chain.sizes, "-")),
            c.row(
                c.note(_("Accuracy")),
                self.stats(self.workspace.model("loaded").accuracies(self.digits), _("Accuracy of your weights")),
            )
            if weights.sure
            else c.note(_("We are not sure how to read this file. Check the choices below."), css="warning"),
            not weights.model.is_exact_on(self.digits) and c.note(_(ONLY_SMALL), css="warning"),
            box("strip", images),
            _found(_("How the weights were read"), self.workspace.weight_files, weights.notes),
            box("options", [_option(name, option) for name, option in weights.options.items()]),
            c.button([_("Try them in the predictor"), c.icon("next")], "predict", css="primary"),
            css="upload",
            save=False,
        )

    def digits_card(self) -> Markup:
        if not (dataset := self.dataset):
            words = _(
                "ex3data1.mat, X.npy with y.npy, .npz, CSV, or MNIST’s IDX files. They replace the built-in digits on "
                "Digits, Predictor and Train until you bring those back."
            )
            return self.card("digits", _("Your digits"), c.note(words), css="upload empty", save=False)
        spread = np.argsort(dataset.y, kind="stable")[
            ((np.arange(CLASSES) + 0.5) * len(dataset.y) / CLASSES).astype(int)
        ]
        preview = (
            digit_figures.captioned(raster.ink(dataset.X[i]), str(dataset.y[i])) for i in dict.fromkeys(spread.tolist())
        )
        shifts = {0: _("as they are; 10 is 0"), -1: _("minus 1"), 1: _("plus 1")}
        ends = {1: _("first"), 0: _("last")}
        return self.card(
            "digits",
            c.aside(_("Your digits"), _("{count} images", count=f"{len(dataset.y):,}")),
            c.note(_("They should stand upright, light on dark, above their labels.")),
            box("strip", preview),
            _found(_("How the digits were read"), self.workspace.digit_files, dataset.notes),
            c.row(
                c.select(_("Pixel order"), "reading:by_columns", _orders(), int(dataset.by_columns)),
                c.select(_("Ink"), "reading:inverted", {0: _("light"), 1: _("dark")}, int(dataset.inverted)),
                c.select(_("Labels"), "reading:label_shift", shifts, dataset.label_shift),
                dataset.label_first is not None
                and c.select(_("Column"), "reading:label_first", ends, int(dataset.label_first)),
            ),
            c.row(
                c.button(_("Back to the built-in digits"), "builtin"),
                c.button([_("Browse them"), c.icon("next")], "browse", css="primary"),
            ),
            css="upload",
            save=False,
        )

    def out_card(self) -> Markup:
        workspace, name, count = self.workspace, self.model, f"{len(self.digits.y):,}"
        group = group_name(workspace.model(name).fairest(self.digits)[0], self.digits)
        return self.card(
            "out",
            _("Downloads"),
            c.select(_("Model"), "model", {key: _(workspace.model(key).title) for key in workspace.names}, name),
            ".mat" in files.weight_formats(workspace.model(name).net)
            and c.download(_(".mat, for the exercise’s code"), f"{name}.mat"),
            c.download(_(".npz, for Python"), f"{name}.npz"),
            c.download(_("Report ({group}), CSV", group=group), f"{name}-report.csv"),
            c.download(_("Predictions, CSV"), f"{name}-predictions.csv"),
            tag("h3", _("Your {count} digits", count=count) if self.own else _("The {count} digits", count=count)),
            c.download("ex3data1.mat", "ex3data1.mat"),
            save=False,
        )

    def class_card(self) -> Markup:
        titles = {
            "tables": _("Truth tables"),
            "weights": _("Finding weights"),
            "forward": _("Forward pass"),
            "backward": _("Backpropagation"),
        }
        topics = [c.switch(title, f"topic:{name}", name in self.topics) for name, title in titles.items()]
        worksheet = [
            c.menu(_("Topics"), box("topics", topics)),
            c.labelled(_("Seed"), c.number_box(_("Seed"), "seed", str(self.seed))),
            c.labelled(_("Variants"), c.number_box(_("Variants"), "variants", str(self.variants))),
            c.download(_("Worksheet"), f"worksheet-{self.seed}.pdf", _("Worksheet as PDF")),
            c.download(_("Answer key"), f"worksheet-{self.seed}-key.pdf", _("Answer key as PDF")),
        ]
        return self.card(
            "class",
            _("Worksheet"),
            c.note(_("Worksheets need the installed app.")) if IN_BROWSER else worksheet,
            tag("h3", _("Notebooks")),
            [c.download(_("Exercise {n}", n=n), f"exercise{n}.ipynb") for n in (3, 4)],
            css="out",
            save=False,
        )
