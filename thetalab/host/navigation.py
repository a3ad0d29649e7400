"""Streamlit's navigation, in the order of the lecture."""

import streamlit as st

from thetalab.host import language
from thetalab.lessons import PAGES
from thetalab.locale import _, speaking
from thetalab.locations import ROOT
from thetalab.views.logo import LOGO, about


def navigate() -> None:
    with speaking(language.choose(st.query_params.to_dict(), st.context.cookies, st.context.headers)):
        _navigate()


def _navigate() -> None:
    entries = [
        st.Page(ROOT / "pages" / f"{name}.py", title=_(page.title), default=page.address == "/")
        for name, page in PAGES.items()
    ]
    purpose, licences = about()
    chosen = st.navigation(entries, position="top")
    st.set_page_config(
        f"{chosen.title} · ThetaLab",
        str(LOGO),
        layout="wide",
        menu_items={"About": f"**ThetaLab**: {purpose}\n\n{licences}"},
    )
    chosen.run()
