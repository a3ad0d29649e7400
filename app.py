"""Run with `streamlit run app.py`, or with the `thetalab` command."""

import streamlit as st

from thetalab.ui import server, shell


def main() -> None:
    shell.navigate()


app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
