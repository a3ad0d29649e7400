"""A picture that is shared, or drawn by another process, is the one that the visitor would have drawn."""

import random
from contextlib import closing
from queue import SimpleQueue

import pytest

import thetalab
from tests.controls import Controls
from thetalab.engine import gallery, layout, room
from thetalab.engine.workers import Worker, apart
from thetalab.lessons.boundaries.view import Boundaries
from thetalab.lessons.gates.view import Gates
from thetalab.locale import own_name, speaking, translate


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as started:
        yield started


@pytest.fixture
def idle(monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    monkeypatch.setattr(gallery, "GALLERY", gallery.Gallery())
    monkeypatch.setattr(gallery, "_IDLE", SimpleQueue())
    return gallery._IDLE


STARTS = ["/", "/?target=0110", "/forward", "/backward?view=network", "/boundaries", "/digits", "/train", "/files"]
STARTS += ["/predictor", "/predictor?input=draw", "/?guide=week4&at=5", "/?guide=week4&at=14", "/?gate=NOR&present=1"]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_shared_picture_is_the_visitors_own(tab, idle, worker, start, language):
    idle.put(worker)
    with speaking(language):
        page, rng = tab(start), random.Random(start + language)
        for _ in range(20):
            events = Controls(page.html, rng).events
            for slow_or_covering in ("compare", "invitation", "review"):
                events.pop(slow_or_covering, None)
            page.send(*rng.choice(rng.choice(list(events.values()))))
            if not page.lesson.on_its_way():
                assert gallery.body_of(page.lesson) == layout.body(page.lesson), page.link


def test_a_hall_draws_one_link_once_but_never_shares_a_visitors_own_model(tab, idle, monkeypatch, tmp_path):
    drawn, stage = [], Gates.stage
    monkeypatch.setattr(Gates, "stage", lambda page: drawn.append(1) or stage(page))
    assert len({tab("/?gate=XNOR").text() for _ in range(5)}) == len(drawn) == 1
    for name in ("network", "wide"):
        thetalab.write_weights(thetalab.load_model(name), tmp_path / f"{name}.npz")
    pages = [tab("/files").upload("weights", tmp_path / f"{name}.npz").send("predict") for name in ("network", "wide")]
    assert pages[0].link == pages[1].link
    assert pages[0].status("Network accuracy") != pages[1].status("Network accuracy")
    assert "Loaded" not in tab("/predictor").html


def test_those_who_wait_for_one_run_share_its_pictures_and_each_gets_the_last(tab, idle, monkeypatch):
    drawn, stage = [], Boundaries.stage
    monkeypatch.setattr(Boundaries, "stage", lambda page: drawn.append(1) or stage(page))
    monkeypatch.setattr(gallery, "PICTURES_A_SECOND", 0)
    pages = [tab("/boundaries?step=400") for _ in range(5)]
    assert all(page.frame["busy"] for page in pages) and len(drawn) == 1
    assert all("Step 400" in page.finish().text("toolbar") for page in pages) and len(drawn) == 2


def test_the_gallery_keeps_only_the_latest(tab, idle, monkeypatch):
    monkeypatch.setattr(gallery, "MOST_LETTERS", 100_000)
    for bias in range(20):
        tab(f"/?theta={bias},1,1")
    assert 50_000 < sum(body.letters for body in gallery.GALLERY._bodies.values()) <= 100_000


def test_a_lost_worker_costs_no_frame(tab, idle):
    idle.put(lost := Worker())
    lost.process.kill()
    lost.process.wait()
    assert tab("/?gate=NOR").status("Gate") == "NOR"
    assert idle.empty()
    lost.close()


def test_work_apart_is_done_in_the_askers_language_and_its_errors_come_back():
    with speaking("zh"):
        assert apart(translate, "English") == own_name("zh")
    with pytest.raises(ValueError, match="invalid literal"):
        apart(int, "x")
