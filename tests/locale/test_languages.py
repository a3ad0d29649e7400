"""The catalogues are whole, every sentence goes through them, and each visitor gets their own."""

import gettext
import re
import shutil
import subprocess
from string import Formatter

import pytest
from fontTools.ttLib import TTFont

import thetalab
from scripts import messages
from thetalab import locale
from thetalab.engine import room
from thetalab.host.language import COOKIE, choose
from thetalab.lessons import PAGES
from thetalab.lessons.classroom import board
from thetalab.lessons.guide import library
from thetalab.locale import speaking

each_language = pytest.mark.parametrize("language", messages.languages())
FIX = "Run `make messages`, and translate what it adds."
# Symbols and names, which no language changes.
KEPT = re.compile(
    r"ThetaLab|English|[NX]*(AND|OR|NOT)|ReLU|tanh|log|max|PDF|PNG|Tab|Space|Page|Down|Home|Enter|[\w/]+\.(py|mat|npz|csv)"
)
VIEWS = [
    *(
        f"{page.address}?open={fold}"
        for page in PAGES.values()
        for fold in ("why", "code")[: 1 if page.address == "/files" else 2]
    ),
    *(f"{page.address}?present=1&xx=1" for page in PAGES.values()),
    *(f"/?target={table}" for table in ("1001", "0110&challenge=1", "1001&learn=network&step=9", "0000&gate=XNOR")),
    "/?gate=XOR&surface=1&zoom=plane",
    *(f"/forward?preset=vehicles&step={step}{more}" for step in range(8) for more in ("", "&wb=1&batch=1")),
    *(f"/forward?preset={preset}&activation=relu&output=softmax&step=3" for preset in ("lecture", "xnor", "vehicles")),
    *(f"/backward?view=network&step={step}&taken=1" for step in range(6)),
    "/backward?view=check&epsilon=0",
    "/boundaries?data=vehicles&unit=2,1&degree=8&activation=relu&step=20",
    "/digits?course=1&digit=3&pixel=40",
    *(f"/predictor?closer={tool}&right_unit=3" for tool in ("meant", "fool", "shift", "templates")),
    "/predictor?open=reports&cell=0,3,5&left=wide&exercise=1",
    "/predictor?open=mistakes&mistakes=bias&right_off=3",
    "/predictor?input=picture",
    "/predictor?input=draw&ink=~HjxkPDzI~qjyqyA",
    "/train?model=one-vs-all&examples=100&open=optimisers",
    "/train?model=network&step=3",
]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def places(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None}


@each_language
def test_every_message_is_translated_with_the_same_places(language):
    catalogue = [message for message in messages.read(language) if message.id]
    assert {message.id for message in catalogue} == {message.id for message in messages.template() if message.id}, FIX
    assert not [message.id for message in catalogue if message.fuzzy or not all(forms(message.string))], FIX
    assert not [
        message.id
        for message in catalogue
        if any(places(text) != places(forms(message.id)[-1]) for text in forms(message.string))
    ]


@each_language
def test_the_compiled_catalogue_and_the_font_are_current(language):
    catalogue = messages.read(language)
    assert messages.po_path(language).with_suffix(".mo").read_bytes() == messages.compiled(catalogue), FIX
    if characters := messages.printed_characters(catalogue):
        assert characters <= set(map(chr, TTFont(locale.FOLDER / language / "print.otf").getBestCmap())), FIX


class Pseudo(gettext.NullTranslations):
    """It has no Latin letters, so any word that is left was never marked."""

    known = locale.catalogue("zh")

    def hide(self, text):
        return re.sub(r"(\{.*?\})|[A-Za-z]", lambda found: found[1] or "口", text)

    def gettext(self, text):
        return self.hide(text) if text in self.known._catalog else text

    def ngettext(self, one, many, n):
        return self.hide(many) if (one, 0) in self.known._catalog else many


@pytest.fixture
def pseudo(monkeypatch):
    real = locale.catalogue
    monkeypatch.setattr(locale, "catalogue", lambda language: Pseudo() if language == "xx" else real(language))
    with speaking("xx"):
        yield


def unmarked(page, *allowed):
    def texts(node):
        if node.tag not in ("code", "pre", "kbd", "style"):
            yield from (
                node.get(name, "") for name in ("aria-label", "title", "alt", "placeholder", "data-tip", "data-done")
            )
            yield node.text or ""
            for child in node:
                yield from (*texts(child), child.tail or "")

    return {text for text in texts(page.tree()) if set(re.findall("[A-Za-z]{3,}", KEPT.sub("", text))) - set(allowed)}


@pytest.mark.parametrize("link", VIEWS)
def test_no_text_is_unmarked(tab, pseudo, link):
    page = tab(link)
    assert not unmarked(page) | unmarked(page.finish())


@pytest.mark.parametrize("name", library.SHIPPED)
def test_no_text_of_a_guide_is_unmarked(tab, pseudo, name):
    page, left = tab(f"/?guide={name}&at=1").send("guide:recall"), set()
    for _ in range(len(library.for_everyone()[name].steps) + 1):
        for event, text in [("guide:choose", 1), ("guide:hint", ""), ("guide:solve", ""), ("guide:move", 1)]:
            left |= unmarked(page.send(event, text))
    assert not left


def test_no_text_about_a_file_is_unmarked(tab, pseudo, tmp_path, digits):
    thetalab.write_weights(thetalab.load_model("network"), tmp_path / "w.npz")
    (tmp_path / "d.csv").write_text(
        "\n".join(",".join(map(str, [*x, y])) for x, y in zip(digits.X[::50], digits.y[::50], strict=True))
    )
    (tmp_path / "e.npz").write_bytes(b"PK nothing")
    page = tab("/files")
    for what, name in [("weights", "w.npz"), ("digits", "d.csv"), ("weights", "e.npz"), ("guide", "d.csv")]:
        assert not unmarked(page.upload(what, tmp_path / name), "Theta")


def test_an_error_is_chinese_on_the_page_and_english_in_python(tab, tmp_path):
    (path := tmp_path / "w.mat").write_bytes(b"")
    with speaking("zh"):
        assert re.search("w.mat.*空", tab("/files").upload("weights", path).text())
    with pytest.raises(ValueError, match="empty"):
        thetalab.read_weights(path)


@pytest.mark.parametrize("link", VIEWS[::3])
def test_caches_keep_the_languages_apart(tab, link):
    before = tab(link).finish().html
    with speaking("zh"):
        chinese = tab(link).finish()
    assert not re.search("[a-z]{2,} [a-z]{2,} [a-z]{2,}", re.sub(r"(?s)<(pre|code).*?</\1>|<.*?>", "|", chinese.html))
    assert tab(link).finish().html == before
    assert re.findall("[一-龥]+", before) == ["中文"]


def test_a_class_can_mix_languages(tab, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    monkeypatch.setattr(board, "BOARD", board.Board())
    with speaking("zh"):
        teacher = tab(f"/?lead={room.TEACHER_KEY}").send("guide:open", "week4").send("guide:step", 6)
        assert "神经元的输出是" in tab("/?follow=1").text()
        teacher.send("lead:ask")
    english = tab("/?follow=1").text()
    assert "The neuron’s output is" in english
    assert "Near 0.5" in english


@pytest.mark.parametrize(
    ("link", "cookie", "accepted", "language"),
    [
        ("", "", "", "en"),
        ("", "", "zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("", "", "de,zh;q=0.9,en;q=0.8", "zh"),
        ("", "", "en-GB,zh;q=0.9", "en"),
        ("", "en", "zh-CN", "en"),
        ("ZH-cn", "en", "en", "zh"),
        ("../x", "nonsense", "*", "en"),
    ],
)
def test_the_link_decides_then_the_last_choice_then_the_browser(link, cookie, accepted, language):
    assert choose({"lang": link}, {COOKIE: cookie}, {"accept-language": accepted}) == language


def test_full_width_numbers_are_read(tab):
    assert tab("/").send("weight:0", "－１２．５").link == "/?theta=-12.5,20,20"
    assert "✓" in tab("/?guide=week4&at=5").send("guide:type", "－１０").send("guide:check").status("Feedback")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(
    ("link", "name", "words"), [("/files", "worksheet-1.pdf", "神经元与逻辑门"), ("/digits", "digits.pdf", "手写数字")]
)
def test_a_pdf_has_its_own_chinese_glyphs(tab, link, name, words):
    with speaking("zh"):
        pdf = tab(link).lesson.download(name)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert words in text
    assert len(pdf) < 1_000_000


def test_a_model_trained_in_one_language_is_described_in_the_other(tab):
    page = tab("/train?model=one-vs-all&examples=100").finish()
    with speaking("zh"):
        assert "你用 100 个样本训练了它" in page.open("/predictor?left=my-one-vs-all&open=reports").text()
