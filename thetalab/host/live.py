"""What a page's script does: it tells the browser's live page where to stand. `channel` carries everything else."""

import streamlit as st

SCRIPT = "export default ({ parentElement, data }) => window.mountThetaLab(parentElement, data.page);"


def show(page: str) -> None:
    st.components.v2.component("thetalab", js=SCRIPT, isolate_styles=False)(key=page, data={"page": page})
