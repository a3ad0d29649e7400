import doctest
import re

import pytest

from thetalab.engine import frames, router
from thetalab.engine.events import Event
from thetalab.engine.lesson import Page
from thetalab.engine.tab import Tab
from thetalab.lessons import PAGES
from thetalab.locations import ROOT


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_show(name):
    result = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("path", [page.address for page in PAGES.values()])
def test_every_parameter_is_documented(tab, path):
    common, *sections = re.split(r"\n## (?=\w+: `)", (ROOT / "docs" / "links.md").read_text(encoding="utf-8"))
    text = common + next(section for section in sections if f": `{path}`\n" in section)
    assert [name for name in tab(path).lesson.link_fields() if f"`{name}`" not in text] == []


VERSION_1 = [
    "/gates?theta=-30,20,20,10,-20,-20,-10,20,15.5&neuron=2&row=1&target=1001&surface=1&open=why&shown=2&present=1",
    "/gates?target=0110&learn=network&seed=4&start=2&step=90",
    "/forward?preset=xnor&layers=1,1&theta=1,-2&x=1,2,3,4&example=2&batch=1&step=3",
    "/boundaries?data=xor&classes=3&noise=0.2&held=30&seed=2&degree=3&hidden=4,3&rate=0.1&lam=0.01&step=9&brush=2"
    "&changes=2:rate:0.3,3:lam:0,4:point:1.5:-2:2,5:weight:1:2:0:-3&unit=2,1",
    "/digits?seed=3&digit=2&course=1&pixel=7&sample=1234",
    "/predictor?open=mistakes&input=draw&pool=all&show=wrong&left=wide&right=one-vs-all&left_unit=3&left_off=1,2"
    "&ink=~MjLIMshGeNw~gIA&copy=5&frame=0&mistakes=bias,sign&cell=1,3,5&chart=1&sample=7",
    "/train?open=optimisers&model=network&digit=3&lam=0.3&examples=100&hidden=9,10&seed=5&step=3&compare=1",
    "/files?model=wide&seed=7",
]


@pytest.mark.parametrize("link", VERSION_1)
def test_links_of_format_version_1_open_whole(tab, link):
    """These stand for links on teachers' slides. Never edit one to make it pass."""
    page = tab(link).finish()
    assert page.text("notices") == ""
    assert set(re.split("[?&]", page.link)) == set(re.split("[?&]", link.replace("/gates", "/")))


def test_links_keep_the_defaults_that_they_had_where_a_page_now_opens_otherwise(tab):
    assert (tab("/forward").lesson.step, tab("/forward?preset=xnor").lesson.step) == (0, 2)
    assert (tab("/predictor").lesson.open, tab("/predictor?sample=7").lesson.open) == ("", "reports")
    assert tab("/forward").send("step", 2).link == "/forward?step=2"
    assert tab("/predictor").send("open", "reports").link == "/predictor?open=reports"


def test_the_page_in_the_development_docs_works():
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "development.md").read_text(encoding="utf-8"), re.S)[1]
    exec(source, names := {})
    tab = Tab({"count": Page("Count", "/", lambda: names["Count"])})
    tab.open("/?n=4")
    router.listen(tab, [Event(1, "n", "5")])
    assert "5 squared is 25" in frames.reply(tab)["parts"]["count"]
    tab.open("/?n=5&present=1&zoom=count")
    assert "25" not in frames.reply(tab)["parts"]["count"] and not tab.visitor.notices
