"""The conversation with the browser survives lost, repeated and late messages."""

from thetalab.ui import frames
from thetalab.ui.lessons.gates import Gates
from thetalab.ui.visitor import Visitor


def test_only_changed_parts_travel_and_a_lost_reply_is_made_up_for(tab):
    page = tab("/")
    has = {"token": page.visitor.token, "frame": page.frame["frame"]}
    assert frames.reply(page.lesson, has)["parts"] == {}
    page.send("weight:0", -10).send("row", 0)  # Neither reply arrives.
    parts = frames.reply(page.lesson, has)["parts"]
    assert {"network", "toolbar", "table"} <= set(parts)
    assert "layout" not in parts


def test_a_repeated_event_counts_once(tab):
    page = tab("/forward?step=0")
    for _ in range(3):
        frames.listen(page.lesson, {"events": [[1, "move", "1"], [2, "move", "1"]]})
    assert page.lesson.step == 2


def test_a_server_that_lost_the_visitor_starts_from_the_browsers_link():
    request = {"token": "old", "frame": 70, "link": "gate=XNOR&row=1", "events": [[9, "row", "2"]]}
    lesson = frames.arrive(Visitor("test"), Gates, {}, request)
    frames.listen(lesson, request)
    frame = frames.reply(lesson, request)
    lesson.visitor.leave()
    assert frame["link"] == "gate=XNOR&row=2"
    assert "layout" in frame["parts"]
