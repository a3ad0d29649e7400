import tomllib

import pytest

from thetalab.locations import ROOT
from thetalab.views import palette

CONFIG = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("index", "theme"), [(0, "light"), (1, "dark")])
def test_streamlits_theme_is_the_palette(index, theme):
    names = {
        "primaryColor": "blue-text",
        "backgroundColor": "page",
        "secondaryBackgroundColor": "card",
        "textColor": "text",
    }
    assert CONFIG["theme"][theme] == {option: palette.THEMED[name][index] for option, name in names.items()}
