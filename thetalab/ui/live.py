"""The live component. Streamlit mounts it with the page's first frame; `channel` carries the frames after that."""

import streamlit as st

from thetalab.ui import frames, server, shell
from thetalab.ui.lesson import Lesson
from thetalab.ui.visitor import VISITORS, Visitor

SCRIPT = f"""const live = await import(location.origin + "{server.STATIC}/live.js");
export default live.default;"""


def show(kind: type[Lesson]) -> None:
    """Draw a lesson. The browser reruns this only to move to another page, or if the server has forgotten it."""
    if (visitor := VISITORS.get(st.session_state.get("token", ""))) is None:
        visitor = Visitor()
        st.session_state["token"] = visitor.token
    if visitor.leaving_for and visitor.leaving_for[0] != kind.path:
        st.switch_page(shell.script(visitor.leaving_for[0]))
    with visitor.lock:
        frame = frames.reply(frames.arrive(visitor, kind, st.query_params.to_dict()), has=0)
    component = st.components.v2.component("thetalab", js=SCRIPT, isolate_styles=False)
    # Bytes pass through Streamlit unread.
    component(key=f"live-{kind.path}", data=frames.encode(frame), on_rerun_change=lambda: None)
    server.warm_up()
