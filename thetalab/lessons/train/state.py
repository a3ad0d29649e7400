"""The state of the Train page, and what each control does to it."""

from collections.abc import Hashable, Mapping

from thetalab.data.scored import Model
from thetalab.engine import fields
from thetalab.engine.events import Kind
from thetalab.engine.stepping import Stepping
from thetalab.lessons.activations import Activations
from thetalab.lessons.digit_pages import DigitLesson
from thetalab.locale import N_
from thetalab.training.digit_runs import NetworkRun, TrainingSet, training_set

MODELS = ("classifier", "one-vs-all", "network")
DIGIT_STEP = 20  # A step on the digits costs about as much as this many on points in the plane.
SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000)
NO_LAMBDA = -3.1  # The slider's place for λ = 0, just left of 0.001.
FIRST_SLICE, LATER_SLICE = 0.07, 0.025  # Seconds of work for a change, and for a frame that nobody waits for.


class TrainState(DigitLesson, Activations, Stepping):
    path = "train"
    keys = {"Space": N_("play or pause the network’s training")}
    panels = {"weights": "", "scores": "weights"}

    open = fields.choice("", "optimisers", "why", "code")
    model = fields.choice(*MODELS)
    digit = fields.whole(0, 0, 9)
    lam = fields.real(1, 0, 1000)  # One-vs-all's, and in a link without `network_lam` the network's too.
    network_lam = fields.real(1, 0, 1000)
    examples = fields.choice("all", *map(str, SIZES))
    hidden = fields.wholes((25,), 1, 100, (1, 2))
    seed = fields.whole(0, 0, 10**6)
    step = fields.whole(0, 0, NetworkRun.LAST_STEP)
    compare = fields.flag()

    mine: frozenset[str] = frozenset()  # The models that the visitor is training here, and not only looking at.

    @property
    def last_step(self) -> int:
        return NetworkRun.LAST_STEP

    def offer(self, model: Model) -> None:
        """Give the Predictor this model if it is the visitor's own work. A link may only fill an empty place."""
        name = f"my-{self.model}"
        if not self.borrowed and (self.model in self.mine or name not in self.workspace.own_models):
            self.mine |= {self.model}
            self.workspace.own_models[name] = model

    def settings(self) -> dict[str, object]:
        """The settings of the model on show, without those of the other two."""
        names = {
            "classifier": ("digit",),
            "one-vs-all": ("lam", "examples"),
            "network": ("network_lam", "hidden", "seed", "step", "activation", "output"),
        }[self.model]
        return {name: getattr(self, name) for name in ("model", "own", *names)}

    def handle(self, event: str, text: str) -> None:
        model = self.model
        before = self.settings()
        playing = self.playing
        super().handle(event, text)
        changed = self.settings() != before or (self.playing and not playing)
        if changed and self.model == model and self.kind_of(event) is Kind.CHANGE and not self.borrowed:
            self.mine |= {model}

    def is_all_in_its_link(self) -> bool:
        """Whether visitors can share the picture.

        A network's curves reach as far as each visitor has played, and optimisers are timed anew for each.
        """
        return self.model != "network" and not self.compare and super().is_all_in_its_link()

    def training_steps(self) -> int:
        return DIGIT_STEP * (self.step if self.model == "network" else 1)

    def follow(self, query: Mapping[str, str]) -> None:
        super().follow(query)
        if "network_lam" not in vars(self):
            self.network_lam = self.lam

    def query(self) -> dict[str, str]:
        query = {name: text for name, text in super().query().items() if name != "network_lam"}
        return query | (
            {} if self.network_lam == self.lam else {"network_lam": fields.write_numbers([self.network_lam])}
        )

    def forget_digits(self) -> None:
        self.step = 0

    def source(self, examples: int) -> TrainingSet:
        return self.visitor.kept(training_set, self.digits, examples, slot="all" if examples == 0 else "some")

    @property
    def sizes(self) -> list[int]:
        return [size for size in SIZES if size < (~self.digits.held_out).sum()]

    def on_model(self, text: str) -> None:
        self.set("model", text)
        self.playing = False

    def on_exponent(self, text: str) -> None:
        exponent = fields.read_number(text, NO_LAMBDA, 3)
        self.set("lam", "0" if exponent < -3.05 else f"{10**exponent:.2g}")

    def on_size(self, text: str) -> None:
        self.set("examples", str([*self.sizes, "all"][fields.read_whole(text, 0, len(self.sizes))]))

    def on_setup(self, name: str, text: str) -> None:
        """Change one of the network's settings, which starts its run again."""
        before = getattr(self, name)
        self.set(name, text)
        self.step = self.step if getattr(self, name) == before else 0

    def on_layer(self, index: str, text: str) -> None:
        sizes = [*map(str, self.hidden), "0"][:2]
        sizes[int(index)] = text
        self.on_setup("hidden", ",".join(size for size in sizes if size != "0"))

    def on_sample(self, text: str) -> None:
        self.visitor.go("predictor", sample=text)

    def question(self) -> Hashable:
        return self.model, self.digit, self.examples, self.edition

    def answers(self) -> int:
        return {"classifier": 2, "one-vs-all": 1, "network": 0}[self.model]
