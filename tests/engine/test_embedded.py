"""A link to one panel alone."""

import pytest

from thetalab.lessons import PAGES


@pytest.mark.parametrize(("address", "name"), [(p.address, name) for p in PAGES.values() for name in p.load().panels])
def test_each_panel_opens_alone_and_leads_to_the_page_with_the_same_work(tab, address, name):
    page = tab(f"{address}?embed={name}").finish()
    assert [card.get("data-name") for card in page.find("enlarged")] == [name]
    assert not page.text("notices") and not page.find("tools") and not page.find("tabs")
    [way_out] = page.find("way-out")
    whole = tab(way_out.find("a").get("href")).finish()
    assert whole.lesson.settings() == page.lesson.settings() and not whole.find("enlarged")
    assert tab(page.link).finish().html == page.html


def test_a_wrong_name_is_told_as_text_and_a_guide_stays_out(tab):
    page = tab("/?embed=<b>x")
    assert "“embed”" in page.text("notices") and "plane" in page.text("notices") and "<b>x" not in page.html
    page = tab("/?embed=plane&guide=week4")
    assert page.tab.page == "gates" and page.visitor.spotlight is None
