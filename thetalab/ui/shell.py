"""The pages, in the order of the lecture."""

from pathlib import Path

import streamlit as st

from thetalab.locations import ROOT
from thetalab.ui.lesson import PAGES
from thetalab.views.logo import LOGO

ABOUT = """**ThetaLab**: neural logic gates and handwritten digits.

The code is under the MIT licence. The digits are from MNIST, by LeCun and Cortes (CC BY-SA 3.0)."""


def script(page: str) -> Path:
    return ROOT / "pages" / f"{page}.py"


def navigate() -> None:
    pages = [st.Page(script(page), title=page.title(), default=page == PAGES[0]) for page in PAGES]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · ThetaLab", LOGO, layout="wide", menu_items={"About": ABOUT})
    page.run()
