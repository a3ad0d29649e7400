"""One model's side of the Predictor: its answer, its scores, and why."""

import numpy as np
from markupsafe import Markup

from nncore import Array, Forward
from nncore.explain import votes
from thetalab.data.digits import CLASSES, PIXELS, Digits
from thetalab.data.scored import Model, scored_on
from thetalab.engine import controls as c
from thetalab.lessons.predictor import closer
from thetalab.lessons.predictor.inputs import Input, doubt
from thetalab.lessons.predictor.state import SIDES, Panel, PredictorState
from thetalab.locale import _, ngettext
from thetalab.views import charts, digit_figures, model_figures
from thetalab.views.markup import Child, bold, box, muted, span, tag
from thetalab.views.text import fixed, percent, shape

BARS = (model_figures.WIDTH, 88)


def panel_card(page: PredictorState, panel: Panel, source: Input, label: int | None) -> Markup:
    index = SIDES.index(panel.side)
    net = panel.whole.net
    x = source.x
    deep = len(net.thetas) > 1
    place = (_("Left model"), _("Right model"))[index]
    name = (_("One-vs-all"), _("Network"))[index] if deep == index else place
    models = tuple((key, page.workspace.model(key)) for key in page.model_names)
    kept = page.visitor.kept
    choice = kept(_choice, place, panel.side, models, getattr(page, panel.side), slot=panel.side)
    accuracy = kept(_accuracy, panel.model, panel.chosen, page.digits, name, slot=panel.side)
    spoken = _("{model} answer", model=name)
    scores = _("{model} scores", model=name)

    if x is None or page.covered(index):
        caption = _("The weights of each hidden unit") if deep else _("The weights of each classifier")
        if deep and net.sizes[1] > model_figures.MOST_SHOWN:
            caption = _("The weights of the first {count} hidden units", count=model_figures.MOST_SHOWN)
        body: Child = [
            box("answer", c.status(spoken, muted(page.nothing) if x is None else c.cover(index))),
            charts.score_bars(np.zeros(CLASSES), None, BARS, scores),
            c.note(caption, css="muted centred resting"),
            model_figures.weight_sheet(net.thetas[0][: model_figures.MOST_SHOWN, 1:])
            if deep
            else model_figures.ten_classifiers(net),
        ]
    else:
        seen, original = source.seen_by(net)
        forward = panel.altered.forward(seen, original)
        judged = forward if panel.model is panel.altered.computed else panel.model.forward(seen, original)
        ranking = np.argsort(-judged.z[-1][0], kind="stable").tolist()
        h, winner = forward.output[0], ranking[0]
        verdict = label is not None and [" ", span(_("✓ right")) if winner == label else span(_("✗ wrong"), css="neg")]
        remarks = [c.note(bold(doubt(h))), c.note(_remark(page, panel, seen, original, winner))]
        bars = charts.score_bars(h, winner, BARS, scores)
        detailed = page.detailed(panel.side)
        if page.closer:
            reasons: Child = [bars, closer.reasons(page, panel, x, seen, ranking)]
        elif deep and detailed:
            reasons = [bars, _units(page, panel, forward, winner)]
        elif deep:
            given = votes(panel.altered.net, forward.a[0][0])
            reasons = model_figures.forward_pass(net, forward, given, winner, f"{panel.side}_unit", scores)
        else:
            reasons = [bars, model_figures.classifiers(net, forward.a[0][0], ranking, detailed)]
        body = [
            box("answer", c.status(spoken, bold(winner), verdict), box("remarks", remarks)),
            reasons,
        ]
    return page.card(
        panel.side,
        choice,
        body,
        css="panel close-up" if page.closer else "panel",
        tools=not page.spotlight.plain and accuracy,
    )


def _choice(label: str, side: str, models: tuple[tuple[str, Model], ...], chosen: str) -> Markup:
    titles = {key: f"{_(model.title)} {shape(model.net.sizes, '-')}" for key, model in models}
    return c.select(label, f"model:{side}", titles, chosen, False)


def _accuracy(model: Model, chosen: Model, digits: Digits, name: str) -> Markup:
    group, accuracy = list(model.accuracies(digits).items())[-1]
    was = model is not chosen and [tag("s", percent(chosen.accuracies(digits)[group])), " "]
    score = scored_on(bold(percent(accuracy)), group, digits)
    return box(
        "accuracy-is", muted(_("Accuracy")), c.status(_("{model} accuracy", model=name), was, score, css="score")
    )


def _remark(page: PredictorState, panel: Panel, x: Array, original: Array | None, winner: int) -> str:
    if panel.off:
        before = panel.whole.scored.forward(x, original).answer[0]
        count = len(panel.off)
        if before == winner:
            return ngettext(
                "{n} unit off; the answer stays {digit}", "{n} units off; the answer stays {digit}", count, digit=before
            )
        return ngettext(
            "{n} unit off; the answer was {digit}", "{n} units off; the answer was {digit}", count, digit=before
        )
    if original is None and panel.chosen.own and panel.chosen.own.inputs != PIXELS:
        return _("This image is only 20×20, so a close copy of the model reads it")
    seen = panel.model.seen.get(page.digits)
    if page.input == "samples" and seen is not None and seen[page.chosen]:
        return _("It was trained on this sample")
    if (
        not page.closer
        and page.detailed(panel.side)
        and (units := panel.chosen.net.sizes[1]) > model_figures.MOST_SHOWN
    ):
        return _("{shown} of its {count} units are shown", shown=model_figures.MOST_SHOWN, count=units)
    return ""


def _units(page: PredictorState, panel: Panel, forward: Forward, winner: int) -> Child:
    net, side = panel.whole.net, panel.side
    forward.a[1][0, [unit - 1 for unit in panel.off]] = 0
    given = votes(panel.altered.net, forward.a[0][0])
    unit = getattr(page, f"{side}_unit") or int(given[:, winner].argmax()) + 1
    picture = digit_figures.picture(
        model_figures.weight_image(net, unit - 1), _("The weights of hidden unit {unit}", unit=unit)
    )
    a = "0" if unit in panel.off else fixed(forward.a[1][0, unit - 1])
    facts = box(
        "facts",
        bold(_("Hidden unit {unit}", unit=unit)),
        c.note(f"z = {fixed(forward.z[0][0, unit - 1])}, a = {a}", css=""),
        c.switch(_("Switch it off"), f"silence:{side}:{unit}", unit in panel.off),
    )
    bars = charts.signed_bars(given[unit - 1], (200, 76), _("What unit {unit} adds to each digit’s z", unit=unit))
    return [
        c.note(_("The hidden units"), css="muted centred parting"),
        model_figures.hidden_units(net, forward.a[1][0], f"{side}_unit", unit, panel.off),
        box("detail", picture, facts, box("votes", span(_("adds to z"), css="muted small"), bars)),
    ]
