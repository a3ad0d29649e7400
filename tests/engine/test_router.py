"""Events reach the page that they were made on, and a notice is about the last thing that the visitor did."""

import pytest

import thetalab
from thetalab.engine import room
from thetalab.engine.events import Kind


def test_a_handler_or_a_field_declares_its_kind(tab):
    gates, train = tab("/").lesson, tab("/train").lesson
    kinds = [gates.kind_of(event) for event in ("tick", "row", "build", "weight:0")]
    assert kinds == [Kind.UNASKED, Kind.LOOK, Kind.SHORTCUT, Kind.CHANGE]
    assert (train.kind_of("tick"), train.kind_of("open")) == (Kind.UNASKED, Kind.LOOK)  # Both are overridden there.


def test_what_the_browser_sends_unasked_leaves_a_links_notice(tab, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    page = tab("/predictor?right=loaded")
    recalls = [node.get("data-recall") for node in page.tree().iterfind(".//*[@data-recall]")]
    assert len(recalls) == 2
    for event in [*recalls, "tick", "release"]:
        assert "someone’s own model" in page.send(event).text("notices")
    assert not page.send("move", 1).text("notices")


def test_an_event_belongs_to_the_page_that_it_was_made_on(tab):
    page = tab("/digits").go("gates").send("choose:image", "0,0", page="digits").send("step", 1, page="forward")
    assert (page.link, page.text("notices")) == ("/", "")
    assert page.go("digits").link == "/digits?pixel=0"


@pytest.fixture
def files(tmp_path):
    thetalab.write_weights(thetalab.load_model("network"), tmp_path / "good.npz")
    for n in range(5):
        (tmp_path / f"bad{n}.npz").write_text("?")
    return tmp_path


def test_each_upload_replaces_the_notice_of_the_one_before(tab, files):
    page = tab("/files")
    for n in range(5):
        assert page.upload("weights", files / f"bad{n}.npz").text("notices").count(".npz") >= 1
        assert [k for k in range(5) if f"bad{k}" in page.text("notices")] == [n]
    assert not page.upload("weights", files / "good.npz").text("notices")


def test_a_file_sent_at_the_same_time_does_not_hide_why_another_failed(tab, files):
    page = tab("/files")
    page.visitor.inbox.add("2", "good.npz").write_bytes((files / "good.npz").read_bytes())
    assert "bad0" in page.upload("digits", files / "bad0.npz").send("upload:weights", 2).text("notices")
