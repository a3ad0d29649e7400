"""A tab keeps its work, through lost messages, new documents, and faults in our own code."""

import gc
import json
import weakref

import numpy as np
import pytest

import thetalab
from thetalab.engine import registry, router
from thetalab.engine.events import Event
from thetalab.engine.frames import Conversation
from thetalab.lessons import new_tab
from thetalab.lessons.gates.view import Gates


@pytest.fixture(autouse=True)
def no_tabs(monkeypatch):
    monkeypatch.setattr(registry, "TABS", {})


@pytest.fixture
def weights(tmp_path):
    thetalab.write_weights(thetalab.load_model("network"), tmp_path / "mine.npz")
    return tmp_path / "mine.npz"


def test_only_changed_parts_travel_until_a_new_connection(tab):
    page = tab("/")
    conversation = Conversation(page.tab)
    everything = set(json.loads(conversation.turn([]))["parts"])
    assert json.loads(conversation.turn([]))["parts"] == {}
    assert set(json.loads(conversation.turn([[9, "row", "0"]]))["parts"]) == {"network", "table", "sigmoid", "plane"}
    assert set(json.loads(Conversation(page.tab).turn([]))["parts"]) == everything


def test_a_repeated_event_counts_once(tab):
    page = tab("/forward")
    for _ in range(3):
        router.listen(page.tab, [Event(8, "move", "1"), Event(9, "move", "1")])
    assert page.lesson.step == 2


def test_the_address_decides_also_on_the_same_page(tab):
    page = tab("/?gate=NOR&present=1&shown=5").open("/?gate=OR")
    assert (page.status("Gate"), page.visitor.presenting) == ("OR", False)
    assert page.open("/").status("Gate") == "AND"


def test_a_new_document_inherits_a_copy_of_the_tabs_work(tab, weights):
    registry.TABS["first"] = first = tab("/files").upload("weights", weights).tab
    second = registry.join("second", new_tab, "/predictor?right=loaded", ["never arrived", "first"])
    assert (second.address, second.visitor.notices) == ("/predictor?right=loaded", [])
    second.visitor.workspace.own_models.clear()
    assert "loaded" in first.visitor.workspace.names
    assert registry.join("stranger", new_tab, "/predictor?right=loaded", []).visitor.notices


def test_an_upload_arrives_where_it_was_chosen_whatever_happened_meanwhile(tab, weights, tmp_path, digits):
    np.savez(tmp_path / "set.npz", X=digits.X[::50], y=digits.y[::50])
    page = tab("/files")
    places = [page.visitor.inbox.add(number, "C:..\\x:y.npz") for number in "12"]
    assert [place.name for place in places] == ["0", "0"]
    places[0].write_bytes(weights.read_bytes())
    places[1].write_bytes((tmp_path / "set.npz").read_bytes())
    page.go("gates").send("upload:digits", 2, page="files").send("upload:weights", 1, page="files")
    assert page.link == "/"
    assert "100 images" in page.go("files").text("digits")
    assert page.status("How the weights were read").startswith("C:..\\x:y.npz")
    assert not any(place.parent.exists() for place in places)


def test_work_is_freed_when_its_tab_has_been_gone_long_enough(tab, weights, digits, tmp_path, request):
    np.savez(digit_file := tmp_path / "set.npz", X=digits.X[::50], y=digits.y[::50])
    gc.disable()
    request.addfinalizer(gc.enable)
    page = tab("/files").upload("weights", weights).upload("digits", digit_file)
    held = [page.visitor.workspace.weights.network, page.visitor.workspace.digits]
    for address in ("/digits", "/predictor?right=loaded&open=reports", "/boundaries?step=20&seed=91"):
        page.open(address).finish()
    held.append(page.lesson.run)
    held.append(page.open("/train?model=network&hidden=4&step=2").finish().lesson.section.run.job)
    held, page.visitor = list(map(weakref.ref, held)), None
    registry.TABS["token"], page.tab.connections = page.tab, 1
    assert registry.forget_absent(patience=0) == 0
    page.tab.connections = 0
    assert (registry.forget_absent(patience=60), registry.forget_absent(patience=0)) == (0, 1)
    assert [one() for one in held] == [None] * 4


@pytest.mark.parametrize("method", ["settle", "work", "stage"])
def test_a_fault_costs_the_last_change_and_nothing_else(tab, monkeypatch, caplog, method):
    usual = getattr(Gates, method)
    monkeypatch.setattr(Gates, method, lambda self: 1 / 0 if self.row == 1 else usual(self))
    page = tab("/?gate=NOR").send("row", 1)
    assert (page.link, page.status("Gate")) == ("/?gate=NOR", "NOR")
    assert "did not work" in page.text("notices")
    assert page.send("row", 2).link == "/?gate=NOR&row=2"
    assert "did not work" in tab("/?row=1").text("notices")
    assert len(caplog.records) == 2
    caplog.clear()
