"""`check` tries a student's function against nncore. It runs their code, so it is for Python only: no page calls it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nncore.checks import as_choice
from thetalab.homework import helpers, language
from thetalab.homework.evidence import evidence
from thetalab.homework.exercises import EXERCISES, our_name
from thetalab.homework.links import APP, link
from thetalab.homework.search import Fault, search
from thetalab.homework.signatures import roles_of
from thetalab.homework.symptoms import stray_globals
from thetalab.homework.trials import Run
from thetalab.homework.verdict import Verdict
from thetalab.locale import _, listed, speaking, translate


def check(name: str, function: Callable[..., Any], *, lang: str | None = None, app: str = APP) -> Verdict:
    """Return a verdict on whether `function` is a right "sigmoid", "cost", "predict", …, and if not, why not.

    It is right if, in one of the usual styles, it gives nncore's answer on every case. `lang` is "en" or "zh", and by
    default the computer's language. Links lead to the ThetaLab at the address `app`.
    """
    ours = as_choice(our_name(str(name)) or name, EXERCISES, "name")
    with speaking(language.chosen(lang)):
        if not callable(function):
            example = f"check({name!r}, {name})"
            raise TypeError(_("check needs the function itself, without a call’s brackets: {example}", example=example))
        helpers.remember(function, ours)
        match search(EXERCISES[ours], function):
            case Run() as run:
                return praise(name, run)
            case Fault() as fault:
                if not (culprit := helpers.culprit(function)):
                    return diagnosis(name, fault, app)
                helper, its_fault = culprit
                return blame(name, helper, diagnosis(helper, its_fault, app))
        call = f"{name}({', '.join(EXERCISES[ours][0].forms[0])})"
        headline = _("✗ {name} has other arguments than check expects.", name=name)
        return Verdict(False, f"{headline}\n{_('Write it as {call}.', call=call)}")


def praise(name: str, run: Run) -> Verdict:
    """Return the verdict on a right function: a tick, what is unusual about the function, and any tips."""
    lines = [_("✓ {name} is right on all {n} inputs.", name=name, n=len(run.cases))]
    documented = run.exercise.forms[0]
    if (roles := roles_of(run.call)) != list(documented):
        lines.append(_("It was called as {call}.", call=f"{name}({', '.join(roles)})"))
    if run.own_lam is not None:
        lines.append(_("It takes no λ, and is right for λ = {lam:g}.", lam=run.own_lam))
    if run.style.ones and not run.exercise.styles[0].ones:
        lines.append(_("It does not add the column of ones to X, so its caller must."))
    if run.exercise.styles[0].ones and not run.style.ones and not run.takes("w"):
        lines.append(_("It takes X without the column of ones."))
    lines += map(translate, run.style.notes)
    lines += [translate(trap.tip) for trap in run.exercise.traps if run.falls_into(trap)]
    return Verdict(True, "\n".join(lines))


def diagnosis(name: str, fault: Fault, app: str) -> Verdict:
    """Return the verdict on a wrong function: the input that shows it, and advice if the slip is a known one."""
    trial, slip, refusal = fault
    shown = evidence(name, trial, refusal)
    if slip is None and trial.error:
        return Verdict(False, _("✗ {name} raises an error.", name=name), shown)
    if slip is None:
        return Verdict(False, _("✗ {name} gives a wrong result.", name=name), shown)
    headline = _("✗ {name}: {slip}.", name=name, slip=translate(slip.name))
    advice = _(slip.advice, part=trial.part, globals=listed(stray_globals(trial)))
    page = (_("See it in ThetaLab:"), link(app, slip.page)) if slip.page else ()
    return Verdict(False, f"{headline}\n{advice}", shown, slip.name, *page)


def blame(name: str, helper: str, inner: Verdict) -> Verdict:
    """Return the verdict `inner` on a wrong helper, headed by a line that says that the function `name` calls it."""
    first = _("✗ {name} calls {helper}, which fails its own check. Fix that first.", name=name, helper=helper)
    return replace(inner, summary=f"{first}\n{inner.summary}")
