"""The live component: one for each page, in a fragment, so that an event reruns nothing else."""

import json

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from thetalab.ui import frames, server, shell
from thetalab.ui.lesson import Lesson
from thetalab.ui.visitor import VISITORS, Visitor

# Streamlit sends a component's script again with every frame, so this one only points to the real one.
SCRIPT = f"""const live = await import(location.origin + "{server.STATIC}/live.js");
export default live.default;"""


def current_visitor() -> Visitor:
    if (visitor := VISITORS.get(st.session_state.get("token", ""))) is None:
        context = get_script_run_ctx()
        visitor = Visitor(context.session_id if context else "")
        st.session_state["token"] = visitor.token
    return visitor


def show(kind: type[Lesson]) -> None:
    """Draw a lesson, and keep it answering."""
    component = st.components.v2.component("thetalab", js=SCRIPT, isolate_styles=False)
    key = f"live-{kind.path}"

    @st.fragment
    def turn() -> None:
        visitor = current_visitor()
        request = (st.session_state.get(key) or {}).get("request") or {}
        lesson = frames.arrive(visitor, kind, st.query_params.to_dict(), request)
        frames.listen(lesson, request)
        if visitor.leaving_for:
            st.switch_page(shell.script(visitor.leaving_for[0]))
        # As bytes, Streamlit passes the frame on without reading it.
        frame = json.dumps(frames.reply(lesson, request), ensure_ascii=False).encode(errors="replace")
        component(key=key, data=frame, on_request_change=lambda: None)

    turn()
    server.warm_up()
