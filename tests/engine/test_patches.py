"""Parts travel as patches."""

import json

from hypothesis import given
from hypothesis import strategies as st

from scripts.client import patched
from thetalab.engine import frames, patches

PIECES = st.lists(st.sampled_from(["", "a", '"', "=", *[patches.CUT] * 3, "θ" * 20, "long" * 80])).map("".join)


@given(PIECES, PIECES)
def test_a_patch_gives_the_new_text(old, new):
    assert patched(old, patches.patch(old, new)) == new


def test_a_stroke_does_not_send_the_hidden_units_pictures_again(tab):
    conversation = frames.Conversation(tab("/predictor?input=draw&details=1").tab)
    conversation.turn([[8, "stroke", "100,40,100,200"]])
    sent = json.loads(conversation.turn([[9, "stroke", "100,40,180,60"]]))["parts"]["right"]
    assert json.dumps(sent).count("base64") < 3 < 25 <= conversation.sent["right"].count("base64")
