"""A closer look at one answer: why not another digit, how to fool the model, and what it has never seen."""

from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from nncore import Array, Network, explain
from thetalab.data.digits import CLASSES, PIXELS, SIDE, Digits, built_in_digits
from thetalab.data.scored import Model, group_name
from thetalab.engine import controls as c
from thetalab.lessons.predictor.state import Panel, PredictorState
from thetalab.locale import N_, _
from thetalab.views import digit_figures, model_figures, raster
from thetalab.views.markup import Child, bold, box
from thetalab.views.text import a_digit, fixed, percent, significant

MOST_SCORED, MOST_FOOLED, NEIGHBOURS = 1000, 50, 8
PLACES = (
    N_("at the top left"), N_("at the top"), N_("at the top right"),
    N_("on the left"), N_("in the middle"), N_("on the right"),
    N_("at the bottom left"), N_("at the bottom"), N_("at the bottom right"),
)  # fmt: skip
THIRDS = np.digitize(np.arange(SIDE), [8, 12])  # A digit fills only the middle of its image.
REGIONS = (3 * THIRDS[:, None] + THIRDS).ravel()


class Trial(NamedTuple):
    """The digits that a model is scored on while a slider moves, and the model, in float32 for speed."""

    X: Array
    y: Array
    net: Network


def _trial(model: Model, digits: Digits) -> Trial:
    rows = np.flatnonzero(model.fairest(digits)[1])
    rows = rows[:: -(-len(rows) // MOST_SCORED)]
    return Trial(
        digits.X[rows].astype(np.float32),
        digits.y[rows],
        model.net.sharing([theta.astype(np.float32) for theta in model.net.thetas]),
    )


NOISE = np.random.default_rng(0).standard_normal((MOST_SCORED, PIXELS), np.float32)


def disturbed(page: PredictorState, X: Array) -> Array:
    moved = explain.distort(X, page.shift, page.turn) if page.shift or page.turn else X
    return explain.nudge(moved, np.float32(page.noise) * NOISE[: len(X)]) if page.noise else moved


def seen_by(page: PredictorState, net: Network, x: Array) -> Array:
    """The image that this model is given."""
    if page.closer == "fool":
        return explain.fool(net, x, page.say, page.size)
    return disturbed(page, x[None])[0] if page.closer == "shift" else x


def _fooled(model: Model, digits: Digits, say: int, size: float) -> tuple[int, int]:
    """How many digits of other classes the same attack turns into `say`, and how many were tried."""
    others = np.flatnonzero(model.fairest(digits)[1] & (digits.y != say))
    if not len(others):
        return 0, 0
    X = digits.X[others[:: -(-len(others) // MOST_FOOLED)]]
    return int(np.sum(model.net.predict(explain.fool(model.net, X, say, size)) == say)), len(X)


def _attack(page: PredictorState, panel: Panel, answer: int) -> Child:
    """Whether the attack worked on this digit, and how often it works on others."""
    if answer == page.say:
        outcome = bold(_("It says {digit}.", digit=answer))
    else:
        outcome = bold(_("It failed: it says {answer}, not {digit}.", answer=answer, digit=page.say))
    fooled, tried = page.visitor.shared(_fooled, panel.chosen, page.digits, page.say, page.size, slot=panel.side)
    words = _(
        "{count} of {tried} other digits are read as {digit} after the same attack",
        count=bold(fooled),
        tried=tried,
        digit=page.say,
    )
    name = _("{model}: the attack", model=_(panel.chosen.title))
    return c.status(name, c.note(outcome, css=""), c.note(words, css="stat"), css="after attack")


def _accuracy(page: PredictorState, panel: Panel) -> Markup:
    X, y, net = page.visitor.shared(_trial, panel.chosen, page.digits, slot=panel.side)
    group = group_name(panel.chosen.fairest(page.digits)[0], page.digits)
    words = _("{group}, if each digit is disturbed in this way", group=group)
    share = percent(float(np.mean(net.predict(disturbed(page, X)) == y)))
    return c.status(
        _("{model}: accuracy after the change", model=_(panel.chosen.title)),
        c.note(bold(share), " ", words, css="stat"),
        css="after",
    )


def _images(*images: tuple[str, str]) -> Markup:
    return box(
        "fill images", [digit_figures.captioned(address, caption, "crisp framed") for address, caption in images]
    )


def rival(page: PredictorState, ranking: list[int]) -> int:
    """The digit that was meant: as the user says, else the sample's label, else the runner-up."""
    if page.meant is not None:
        return page.meant
    return int(page.digits.y[page.chosen]) if page.input == "samples" and not page.covered(2) else ranking[1]


def advice(net: Network, x: Array, answer: int, meant: int) -> str:
    """Where ink would help most, among the places where that digit has ink, and where it hurts most."""
    slope = explain.lead_gradient(net, x[None], meant, answer)[0]
    lacking = (built_in_mean(meant) - x).clip(0)
    add = np.bincount(REGIONS, slope * lacking, len(PLACES))
    remove = np.bincount(REGIONS, -slope * (x - built_in_mean(meant)).clip(0), len(PLACES))
    places = {"a_digit": a_digit(meant), "more": _(PLACES[add.argmax()]), "less": _(PLACES[remove.argmax()])}
    if add.argmax() != remove.argmax() and min(add.max(), remove.max()) > 0:
        return _("To look more like {a_digit}, it needs more ink {more} and less {less}.", **places)
    if add.max() > remove.max():
        return _("To look more like {a_digit}, it needs more ink {more}.", **places)
    return _("To look more like {a_digit}, it needs less ink {less}.", **places)


@cache
def built_in_mean(digit: int) -> Array:
    digits = built_in_digits()
    return digits.X[(digits.y == digit) & ~digits.held_out].mean(axis=0)


def _why_not(page: PredictorState, net: Network, x: Array, ranking: list[int]) -> Child:
    answer, meant = ranking[0], rival(page, ranking)
    other = ranking[1] if meant == answer else meant
    z = net.forward(x).z[-1][0]
    evidence = explain.evidence(net, x, answer, other)
    counted = raster.signed(evidence, 0.6 * np.abs(evidence).max())
    caption = _("blue counted for {answer}, orange for {other}", answer=answer, other=other)
    if meant == answer:
        words = _("It does read {digit}. The next best is {other}.", digit=meant, other=other)
    else:
        words = advice(net, x, answer, meant)
    lead = _(
        "Its z for {answer} is {lead} above its z for {other}.",
        answer=answer,
        other=other,
        lead=fixed(z[answer] - z[other]),
    )
    return [
        _images((raster.ink(x), _("what it sees")), (counted, caption)),
        c.note(lead),
        c.note(bold(words), css="advice-line"),
    ]


def reasons(page: PredictorState, panel: Panel, x: Array, seen: Array, ranking: list[int]) -> Child:
    """The explanation that a model's panel shows under its answer during a closer look."""
    if page.closer == "meant":
        return _why_not(page, panel.chosen.net, x, ranking)
    if page.closer == "shift":
        return [_images((raster.ink(x), _("original")), (raster.ink(seen), _("disturbed"))), _accuracy(page, panel)]
    change = _("change, ±{size}", size=significant(page.size))
    images = _images(
        (raster.ink(x), _("original")),
        (raster.signed(seen - x, max(2 * page.size, 0.01)), change),
        (raster.ink(seen), _("result")),
    )
    return [images, _attack(page, panel, ranking[0])]


def _training_digits(page: PredictorState) -> Digits:
    """The digits that the right-hand model was trained on, if they are the page's, and else the built-in ones."""
    return page.digits if page.digits in page.chosen_model("right").seen else built_in_digits()


def _training_rows(digits: Digits) -> tuple[Array, Array]:
    return digits.X[~digits.held_out].astype(np.float32), digits.y[~digits.held_out]


def neighbours(page: PredictorState, x: Array) -> Markup:
    X, y = page.visitor.shared(_training_rows, _training_digits(page))
    images = [digit_figures.captioned(raster.ink(X[i]), bold(int(y[i]))) for i in explain.nearest(X, x, NEIGHBOURS)]
    return c.status(
        _("Nearest training digits"),
        c.note(_("The training digits that look most like it, with their labels")),
        images,
        css="neighbours",
    )


def template_cards(page: PredictorState) -> Child:
    cards = []
    for side, name, lam, words in (
        (
            "left",
            "one-vs-all",
            1,
            _("With a small λ the weights also follow small details, so they look noisy. They can still score better."),
        ),
        ("right", "templates", 100, _("A large λ keeps only what most examples share, so each looks like its digit.")),
    ):
        model = page.workspace.model(name)
        body = [
            page.stats(model.accuracies(page.digits), _("Accuracy with λ = {lam}", lam=lam)),
            model_figures.ten_classifiers(model.net),
            c.note(words),
        ]
        cards.append(page.card(side, _("One-vs-all with λ = {lam}", lam=lam), body, css="templates"))
    return cards


def controls(page: PredictorState, meant: int | None) -> Markup:
    ways = {"meant": _("Why not?"), "fool": _("Fool it"), "shift": _("Disturb it"), "templates": _("Templates")}
    settings: dict[str, Child] = {
        "meant": c.labelled(_("I meant"), c.chips(_("I meant"), "meant", range(CLASSES), meant, "filter")),
        "fool": [
            c.labelled(_("Make it say"), c.chips(_("Make it say"), "say", range(CLASSES), page.say, "filter")),
            c.setting(_("Size of the change"), "size", page.size, (0, 0.3, 0.005), significant(page.size)),
        ],
        "shift": [
            c.setting(_("Shift"), "shift", page.shift, (-5, 5, 0.1), significant(page.shift)),
            c.setting(_("Rotate"), "turn", page.turn, (-90, 90, 1), f"{significant(page.turn)}°"),
            c.setting(_("Noise"), "noise", page.noise, (0, 1, 0.01), significant(page.noise)),
        ],
    }
    return page.card(
        "closer", None, c.row(c.chips(_("Closer look"), "closer", ways, page.closer), settings.get(page.closer))
    )
