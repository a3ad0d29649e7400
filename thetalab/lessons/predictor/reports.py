"""Below the Predictor: how both models do on all the digits, and the homework bugs."""

import numpy as np
from markupsafe import Markup

import nncore
from thetalab.data.digits import CLASSES, Digits
from thetalab.data.scored import Model, group_name, scored_on
from thetalab.engine import controls as c
from thetalab.engine import fields
from thetalab.lessons.predictor.mistakes import MISTAKES
from thetalab.lessons.predictor.state import SIDES, Panel, PredictorState
from thetalab.locale import _
from thetalab.views import digit_figures, plots, raster, tables
from thetalab.views.markup import Child, bold, box
from thetalab.views.text import percent

MOST_BEHIND = 60


def _tables(model: Model, digits: Digits, index: int, cell: tuple[int, ...]) -> tuple[Markup, nncore.Report]:
    group, mask = model.fairest(digits)
    y = digits.y[mask]
    answers = model.answers(digits)[mask]
    name = f"{_(model.title)}, {group_name(group, digits)}"
    report = nncore.report(y, answers, CLASSES)
    matrix = nncore.confusion_matrix(y, answers, CLASSES)
    confusion = tables.confusion_table(
        matrix, _("Confusion matrix: {model}", model=name), "cell", str(index), fields.write_numbers(cell)
    )
    return box("report-tables", tables.report_table(report, _("Report: {model}", model=name)), confusion), report


def _behind(page: PredictorState, model: Model, label: int, answer: int) -> Child:
    digits = page.digits
    found = np.flatnonzero(model.fairest(digits)[1] & (digits.y == label) & (model.answers(digits) == answer))
    count = bold(
        _("{count} labelled {label} and answered {answer}", count=f"{len(found):,}", label=label, answer=answer)
    )
    if len(found) > MOST_BEHIND:
        words = _("{digits}, the first {most} of them. Choose one to see why.", digits=count, most=MOST_BEHIND)
    else:
        words = _("{digits}. Choose one to see why.", digits=count)
    return [
        c.note(words, css=""),
        page.sample_sprite(found[:MOST_BEHIND].tolist(), 12, _("The digits behind the cell")),
    ]


def reports(page: PredictorState) -> Child:
    digits, cards, f1 = page.digits, [], {}
    for index, model in enumerate(panel.model for panel in page.sides):
        both, report = page.visitor.kept(_tables, model, digits, index, page.cell, slot=SIDES[index])
        group = group_name(model.fairest(digits)[0], digits)
        f1[f"{index + 1}. {_(model.title)}, {group}"] = report.f1
        behind: Child = c.note(_("Rows are labels and columns are answers. Choose a cell to see its digits."))
        if page.cell[:1] == (index,):
            behind = _behind(page, model, *page.cell[1:])
        title = c.aside(_(model.title), _("per digit, {group}", group=group))
        cards.append(
            c.card(
                f"report-{SIDES[index]}",
                title,
                c.row(c.note(_("Accuracy")), page.stats(model.accuracies(digits))),
                both,
                behind,
                c.note(_(model.about, **model.places)),
            )
        )
    chart = page.chart and c.plot(plots.class_scores(f1), _("F1 for each digit"))
    return [box("pair", cards), c.switch(_("Compare F1 in a chart"), "chart", page.chart), chart]


def _symptoms(page: PredictorState, panel: Panel) -> Markup:
    digits, model = page.digits, panel.model
    firsts = np.unique(digits.y, return_index=True)[1]
    seen = zip(
        panel.altered.prepare(digits.X[firsts]), model.answers(digits)[firsts].tolist(), digits.y[firsts], strict=True
    )
    images = (
        digit_figures.captioned(raster.ink(x), [bold(answer), " ✓"] if answer == y else bold(f"{answer} ✗", css="neg"))
        for x, answer, y in seen
    )
    group, accuracy = list(model.accuracies(digits).items())[-1]
    usual = model is not panel.chosen and _("instead of {share}", share=percent(panel.chosen.accuracies(digits)[group]))
    title = c.aside(
        _("{model}: {score}", model=_(model.title), score=scored_on(percent(accuracy), group, digits)), usual
    )
    return c.card(f"symptoms-{panel.side}", title, box("strip", images))


def mistakes(page: PredictorState) -> Child:
    made = () if page.closer else page.mistakes
    lines = (
        [c.switch(_(mistake.title), f"mistake:{name}", name in made), c.note(_(mistake.advice))]
        for name, mistake in MISTAKES.items()
    )
    return [
        c.card("mistakes", _("Make a classic mistake on purpose"), box("advice", lines), save=False),
        box("pair", [_symptoms(page, panel) for panel in page.sides]),
    ]
