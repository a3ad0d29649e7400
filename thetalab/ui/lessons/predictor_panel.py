"""One model's side of the Predictor: its answer, its scores and its reasons."""

import numpy as np

from nncore import Array, Forward
from nncore.explain import votes
from thetalab.data.digits import CLASSES, PIXELS
from thetalab.ui import controls as c
from thetalab.ui.lessons.predictor_state import SIDES, Panel, PredictorState
from thetalab.views import charts, digit_figures, reasons
from thetalab.views.text import fixed, percent, shape


def ranking(forward: Forward) -> list[int]:
    """The classes from best to worst. z still differs where h has rounded to 0 or 1."""
    return list(map(int, np.argsort(-forward.z[-1][0], kind="stable")))


def doubt(forward: Forward) -> str:
    """Why the model is unsure, or nothing if it is not."""
    h, (best, second) = forward.output[0], ranking(forward)[:2]
    if h[best] < 0.5:
        return "Unsure: no score reaches 0.5"
    return f"Unsure: {second} is close behind" if h[best] - h[second] < 0.25 else ""


def panel_card(page: PredictorState, panel: Panel, x: Array | None, label: int | None) -> str:
    index, model, net = SIDES.index(panel.side), panel.model, panel.model.net
    deep = len(net.thetas) > 1
    name = ("One-vs-all", "Network")[index] if deep == index else f"{panel.side.title()} model"
    shelf = page.visitor.shelf
    titles = {key: f"{shelf.model(key).title} {shape(shelf.model(key).net.sizes, '-')}" for key in shelf.names}
    choice = c.select(f"{panel.side.title()} model", f"model:{panel.side}", titles, getattr(page, panel.side), False)
    group, accuracy = list(model.accuracies(page.digits).items())[-1]
    was = f" <s>{percent(panel.chosen.accuracies(page.digits)[group])}</s>" * (model is not panel.chosen)
    score = c.status(f"{name} accuracy", f"{was} <b>{percent(accuracy)}</b> {group}", "score")

    if x is None or page.covered(index):
        nothing = "Nothing is drawn" if page.input == "draw" else "No picture yet"
        answer = f'<span class="muted">{nothing}</span>' if x is None else c.cover(index)
        bars = charts.score_bars(np.zeros(CLASSES), None, (reasons.WIDTH, 88), f"{name} scores")
        body = reasons.weight_sheet(net.thetas[0][: reasons.MOST_SHOWN, 1:]) if deep else reasons.ten_classifiers(net)
        caption = c.note(f"The weights of each {'hidden unit' if deep else 'classifier'}", "muted centred resting")
        answer = c.box("answer", c.status(f"{name} answer", answer))
        return c.card(f"panel {panel.side}", choice, answer, bars, caption, body, tools=score)

    forward = net.forward(model.prepare(x))
    h, winner = forward.output[0], int(forward.answer[0])
    verdict = (
        "" if label is None else " <span>✓ right</span>" if winner == label else ' <span class="neg">✗ wrong</span>'
    )
    remarks = [f"<b>{doubt(forward)}</b>", _remark(page, panel, x, winner)]
    answer = c.box(
        "answer", c.status(f"{name} answer", f"<b>{winner}</b>{verdict}"), c.box("remarks", *map(c.note, remarks))
    )
    bars = charts.score_bars(h, winner, (reasons.WIDTH, 88), f"{name} scores")
    body = _network(page, panel, forward) if deep else reasons.classifiers(net, forward.a[0][0], ranking(forward))
    return c.card(f"panel {panel.side}", choice, answer, bars, body, tools=score)


def _remark(page: PredictorState, panel: Panel, x: Array, winner: int) -> str:
    if panel.off:
        before = panel.whole.net.predict(panel.whole.prepare(x))[0]
        count = f"{len(panel.off)} unit{'s' * (len(panel.off) > 1)} off"
        return f"{count}; the answer {'stays' if before == winner else 'was'} {before}"
    seen = panel.model.seen.get(page.digits)
    if page.input == "samples" and seen is not None and seen[page.chosen]:
        return "It was trained on this sample"
    return f"{reasons.MOST_SHOWN} most active units shown" * (panel.model.net.sizes[1] > reasons.MOST_SHOWN)


def _network(page: PredictorState, panel: Panel, forward: Forward) -> str:
    net, side = panel.whole.net, panel.side
    given = votes(net, forward.a[0].reshape(PIXELS))
    unit = getattr(page, f"{side}_unit") or int(given[:, forward.answer[0]].argmax()) + 1
    picture = digit_figures.picture(reasons.weight_image(net, unit - 1), f"The weights of hidden unit {unit}")
    facts = c.box(
        "facts",
        f"<b>Hidden unit {unit}</b>",
        c.note(f"z = {fixed(forward.z[0][0, unit - 1])}, a = {fixed(forward.a[1][0, unit - 1])}", ""),
        c.switch("Switch it off", f"silence:{side}:{unit}", unit in panel.off),
    )
    bars = charts.signed_bars(given[unit - 1], (200, 76), f"What unit {unit} adds to each digit’s z")
    figure = reasons.forward_pass(net, forward, given, f"{side}_unit", unit, panel.off)
    return figure + c.box("detail", picture, facts, c.box("votes", '<span class="muted small">votes</span>', bars))
