"""A hall that opens one link computes it once, and no visitor's page shows what another has done."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import nncore

LINKS = {
    "/train?model=network&hidden=4&seed=71&step=12": "network_steps",
    "/train?model=one-vs-all&examples=50&lam=0.71": "one_vs_all_steps",
    "/train?digit=6": "one_vs_all_steps",
    "/boundaries?seed=71&changes=30:rate:0.1,50:point:1:1:0&step=333": "adam",
}


def count_steps(monkeypatch, name):
    steps, walk = [], getattr(nncore, name)
    monkeypatch.setattr(nncore, name, lambda *a, **k: (steps.append(1) or step for step in walk(*a, **k)))
    return steps


@pytest.mark.parametrize("link", LINKS)
def test_a_hall_takes_about_as_many_steps_as_one_visitor_and_sees_the_same(tab, monkeypatch, link):
    tab(link).finish()  # The curve against λ is kept for good.
    gc.collect()
    steps = count_steps(monkeypatch, LINKS[link])
    alone, cost = tab(link).finish().html, len(steps)
    gc.collect()
    steps.clear()
    hall = [tab(link) for _ in range(6)]
    list(ThreadPoolExecutor(3).map(lambda page: page.finish(), hall))
    assert 0 < cost <= len(steps) < 2 * cost
    assert {page.html for page in [*hall, tab(link).finish()]} == {alone}


def test_a_visitor_does_not_see_the_steps_that_another_has_reached(tab):
    link = "/train?model=network&hidden=4&seed=72&step="
    alone = tab(link + "3").finish().html
    ahead = tab(link + "9").finish()
    behind = tab(link + "3")
    assert behind.lesson.section.run.job is ahead.lesson.section.run.job
    assert behind.html == alone


def test_those_who_shared_a_replay_go_their_own_ways(tab):
    link = "/boundaries?seed=73&step=100"
    first = tab(link).finish()
    second, third = tab(link), tab(link)
    assert not second.frame["busy"]
    first.send("advance").send("advance")
    second.send("tune:rate", 1).send("advance")
    third.send("advance")
    seen = {page.link: page.text("units") + page.markup("plane-1") for page in (first, second, third)}
    del first, second, third
    for address, shown in seen.items():
        gc.collect()
        fresh = tab(address)
        assert fresh.frame["busy"]
        assert fresh.finish().text("units") + fresh.markup("plane-1") == shown
        del fresh


def test_a_run_that_nobody_has_any_more_is_freed(tab):
    job = weakref.ref(tab("/train?model=network&hidden=4&seed=74&step=2").finish().lesson.section.run.job)
    gc.collect()
    assert job() is None
