"""Below the Predictor: how both models do on all the digits, and the homework bugs."""

import numpy as np

import nncore
from thetalab.data.digits import CLASSES
from thetalab.data.mistakes import MISTAKES
from thetalab.ui import controls as c
from thetalab.ui import fields
from thetalab.ui.lessons.predictor_state import PredictorState
from thetalab.ui.lessons.shared import sample_sprite, stats
from thetalab.views import digit_figures, plots, raster, tables
from thetalab.views.text import percent

MOST_BEHIND = 60


def reports(page: PredictorState) -> str:
    digits, cards, f1 = page.digits, [], {}
    for index, panel in enumerate(page.panels):
        model = panel.model
        group, mask = list(model.groups(digits).items())[-1]
        y, answers = digits.y[mask], model.answers(digits)[mask]
        report, title = nncore.report(y, answers, CLASSES), f"{model.title}, {group}"
        f1[f"{title} ({panel.side})"] = report.f1
        matrix = nncore.confusion_matrix(y, answers, CLASSES)
        confusion = tables.confusion_table(
            matrix, f"Confusion matrix: {title}", "cell", str(index), fields.write_numbers(page.cell)
        )
        behind = c.note("Rows are labels and columns are answers. Click a cell to see its digits.")
        if page.cell[:1] == (index,):
            _, label, answer = page.cell
            found = np.flatnonzero(mask & (digits.y == label) & (model.answers(digits) == answer))
            more = f", the first {MOST_BEHIND} of them" * (len(found) > MOST_BEHIND)
            behind = c.note(
                f"<b>{len(found):,} labelled {label} and answered {answer}</b>{more}. Click one to see why.", ""
            )
            behind += sample_sprite(digits, found[:MOST_BEHIND].tolist(), 12, "The digits behind the cell")
        cards.append(
            c.card(
                f"report {panel.side}",
                c.aside(f"{model.title}", f"per digit, {group}"),
                stats(model.accuracies(digits)),
                c.box("report-tables", tables.report_table(report, f"Report: {title}"), confusion),
                behind,
                c.note(model.about),
            )
        )
    chart = c.plot(plots.class_scores(f1), "F1 for each digit") if page.chart else ""
    return c.box("pair", *cards) + c.switch("Compare F1 in a chart", "chart", page.chart) + chart


def mistakes(page: PredictorState) -> str:
    digits = page.digits
    lines = (
        c.switch(mistake.title, f"mistake:{name}", name in page.mistakes) + c.note(mistake.advice)
        for name, mistake in MISTAKES.items()
    )
    firsts = np.unique(digits.y, return_index=True)[1]
    symptoms = []
    for panel in page.panels:
        model = panel.model
        seen = zip(model.prepare(digits.X[firsts]), model.answers(digits)[firsts], digits.y[firsts], strict=True)
        images = (
            digit_figures.captioned(
                raster.ink(x), f"<b>{answer}</b> ✓" if answer == y else f'<b class="neg">{answer} ✗</b>'
            )
            for x, answer, y in seen
        )
        group, accuracy = list(model.accuracies(digits).items())[-1]
        usual = percent(panel.chosen.accuracies(digits)[group])
        title = c.aside(f"{model.title}: {percent(accuracy)} {group}", f"instead of {usual}" * bool(page.mistakes))
        symptoms.append(c.card(f"symptoms {panel.side}", title, c.box("strip", *images)))
    return c.card("mistakes", "Make a classic mistake on purpose", c.box("advice", *lines), save=False) + c.box(
        "pair", *symptoms
    )
