"""A user's network comes with the way in which its file was read, and the ways in which it could be read instead."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from markupsafe import Markup

from nncore import Network
from thetalab.data.digits import PIXELS, built_in_digits
from thetalab.data.files.networks.chain import Chain, Scale
from thetalab.data.files.networks.conventions import SCALINGS, Conventions, model_of
from thetalab.data.files.networks.doubts import CONVINCING
from thetalab.data.files.notes import Note, sentences
from thetalab.data.scored import Model
from thetalab.locale import N_, _

READ = {  # By `by_columns` and `zero_last`.
    (True, True): N_("Read column by column, with the last output as 0: {score:.2%} of the 5000 digits."),
    (True, False): N_("Read column by column, with the first output as 0: {score:.2%} of the 5000 digits."),
    (False, True): N_("Read row by row, with the last output as 0: {score:.2%} of the 5000 digits."),
    (False, False): N_("Read row by row, with the first output as 0: {score:.2%} of the 5000 digits."),
}
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "by_columns": (N_("Pixels"), {False: N_("Row by row"), True: N_("Column by column")}),
    "zero_last": (N_("0 is output"), {False: N_("first"), True: N_("last")}),
    "scaling": (N_("Pixel values"), {key: scaling.label for key, scaling in SCALINGS.items()}),
    "activation": (
        N_("Hidden units"),
        {"sigmoid": N_("sigmoid"), "tanh": N_("tanh"), "relu": N_("ReLU"), "linear": N_("linear")},
    ),
    "output": (N_("Outputs"), {"sigmoid": N_("sigmoid"), "softmax": N_("softmax")}),
    "layers": (N_("Layers"), {}),
}
ASSUMED = {
    "activation": N_("The file does not name the activation of its hidden units. Assumed: {choice}."),
    "output": N_("The file does not name the activation of its outputs. Assumed: {choice}."),
    "scaling": N_("The file does not say which pixel values it was trained on. Assumed: {choice}."),
    "layers": N_("The file does not give the order of its layers. Assumed: {choice}."),
}
ABOUT = N_("We cannot know which digits these weights were trained on, so none count as held out.")
PLAIN_CHAIN = N_("The file holds weights alone, so it was read as a plain chain: each layer feeds only the next.")
NEAREST = N_("Pictures of its weights, and weights that you download, are of the nearest network with 400 inputs.")


@dataclass(frozen=True)
class Option:
    """An option is one keyword of `Weights.reread`, ready to be shown as a list to choose from."""

    label: str
    choices: Mapping[Any, str]
    chosen: Any
    assumed: bool  # Whether the choice was inferred, as neither the file nor the user has stated it.


@dataclass(eq=False, repr=False)
class Weights:
    """This is a user's network in the program's conventions, with the conventions in which its file was read."""

    chains: tuple[Chain, ...]
    conventions: Conventions
    doubt: Note | None = None  # Why the first reading may not be the one that was meant.
    changed: frozenset[str] = frozenset()  # The conventions that the user has set.
    model: Model = field(init=False)
    accuracy: float = field(init=False)  # On the 5000 built-in digits, which the weights may have been trained on.

    def __post_init__(self) -> None:
        digits, own = built_in_digits(), model_of(self.chain.thetas, self.conventions)
        with np.errstate(all="ignore"):
            answers, net = own.on_built_in_digits()
        self.accuracy = float(np.mean(answers == digits.y))
        self.model = Model(N_("Loaded"), net, ABOUT, guessed=not self.sure, own=None if own.is_ordinary else own)
        self.model.remember(digits, answers)

    @property
    def network(self) -> Network:
        """Return the model's own network if it takes our 400 pixels, or else the nearest network that does."""
        return self.model.net

    @property
    def chain(self) -> Chain:
        return self.chains[self.conventions.layers]

    @property
    def by_columns(self) -> bool:
        return self.conventions.by_columns

    @property
    def zero_last(self) -> bool:
        return self.conventions.zero_last

    @property
    def sure(self) -> bool:
        """Tell whether one reading is clearly best.

        If none is, the accuracy is only this reading's, not the model's.
        """
        return not self.doubt or (bool(self.changed) and self.accuracy >= CONVINCING)

    @property
    def options(self) -> dict[str, Option]:
        """Return what `reread` can change for this file, by keyword."""
        options = {}
        for key, (label, labels) in OPTIONS.items():
            choices = {value: _(text) for value, text in labels.items()}
            if key == "layers":
                choices = {k: str(chain.label) for k, chain in enumerate(self.chains)}
            if len(choices) > 1 and (key != "activation" or len(self.chain.thetas) > 1):
                assumed = key not in self.chain.stated and key not in self.changed
                options[key] = Option(_(label), choices, getattr(self.conventions, key), assumed)
        return options

    @property
    def notes(self) -> list[str]:
        """Return sentences that say how the file was read."""
        chain, options, doubt = self.chain, self.options, self.doubt
        first = doubt if doubt and not self.sure else _(READ[self.by_columns, self.zero_last], score=self.accuracy)
        arrays = ", ".join(dict.fromkeys(str(layer.matrix) for layer in chain.layers))
        notes = [first, _("A {shape} network from {arrays}.", shape="-".join(map(str, chain.sizes)), arrays=arrays)]
        if not self.sure:
            notes.append(
                _(
                    "This guess gets {score:.2%} of the 5000 digits, which says nothing about the model.",
                    score=self.accuracy,
                )
            )
        for key, sentence in ASSUMED.items():
            option = options.get(key)
            is_as_in_lecture = chain.loose and getattr(self.conventions, key) == getattr(Conventions(), key)
            if option and option.assumed and not is_as_in_lecture:  # That goes without saying.
                notes.append(_(sentence, choice=option.choices[option.chosen]))
        if "output" not in chain.stated:
            notes.append(_(PLAIN_CHAIN))
        if chain.sizes[0] != PIXELS:
            notes.append(_("It was trained on 28×28 images, so it is run on the 28×28 form of each digit."))
        if self.model.own:
            notes.append(_(NEAREST))
        if scales := [operation.name for operation in chain.operations if isinstance(operation, Scale)]:
            notes.append(_("Folded into the weights: {layers}.", layers=", ".join(map(str, scales))))
        if chain.merged:
            notes.append(_("Each hidden layer without an activation was multiplied into the next layer."))
        return sentences([*notes, *chain.notes])

    def reread(self, **changes: Any) -> Weights:
        """Return the same file read in other conventions. `options` has the keywords; what is not given stays."""
        changes = {key: value for key, value in changes.items() if value is not None}
        options = self.options
        for key, value in changes.items():
            if key not in options:
                raise ValueError(f"These weights have no option {key!r}. They have {', '.join(options)}.")
            if value not in options[key].choices:
                raise ValueError(f"{key} must be one of {list(options[key].choices)}, but it is {value!r}.")
        conventions = self.conventions._replace(
            **{key: type(options[key].chosen)(value) for key, value in changes.items()}
        )
        return replace(self, conventions=conventions, changed=self.changed | changes.keys())

    def __repr__(self) -> str:
        return "\n".join([repr(self.network), *(f"- {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        notes = Markup().join(Markup("<li>{}</li>").format(note) for note in self.notes)
        return Markup("<div><b><code>{}</code></b><ul>{}</ul></div>").format(repr(self.network), notes)
