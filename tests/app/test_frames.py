"""The conversation with the browser survives lost, repeated and late messages."""

from thetalab.ui import frames


def test_only_changed_parts_travel_and_a_lost_reply_is_made_up_for(tab):
    page = tab("/")
    has = page.frame["frame"]
    assert frames.reply(page.lesson, has)["parts"] == {}
    page.send("weight:0", -10).send("row", 0)  # Neither reply arrives.
    parts = frames.reply(page.lesson, has)["parts"]
    assert {"network", "toolbar", "table"} <= set(parts)
    assert "layout" not in parts


def test_a_repeated_event_counts_once(tab):
    page = tab("/forward?step=0")
    for _ in range(3):
        frames.listen(page.visitor, [(1, "move", "1"), (2, "move", "1")])
    assert page.lesson.step == 2


def test_a_late_request_from_the_page_before_is_dropped(tab):
    page = tab("/forward").open("/boundaries")
    assert frames.turn(page.visitor, {"page": "forward", "frame": 1, "events": [[1, "step", "5"]]}) is None
    assert page.lesson.step == 0
