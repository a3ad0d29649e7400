"""Run with `streamlit run app.py`, or with the `thetalab` command."""

import streamlit as st

from thetalab.host import lifespan, navigation, server


def main() -> None:
    navigation.navigate()


app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=lifespan.lifespan)
