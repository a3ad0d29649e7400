"""What Streamlit gives the other host: the navigation, and a menu for light or dark."""

from collections.abc import Mapping

from markupsafe import Markup

from thetalab.engine import bundle
from thetalab.engine import controls as c
from thetalab.engine.companion import Companion
from thetalab.lessons import PAGES
from thetalab.locale import LANGUAGE, _, cached_words, tag_of
from thetalab.views.logo import about
from thetalab.views.markup import Child, bold, box, join, tag

CREDITS = "credits.html"


def words_before_python() -> dict[str, str]:
    """The words that the document shows until Python has started. The two about failures are HTML."""
    failed = _("ThetaLab could not be loaded, or has stopped. Check the network, and load this page again.")
    return {
        "tag": tag_of(LANGUAGE.get()),
        "loading": _("Loading…"),
        "failed": tag("p", failed, style=bundle.PLAIN, role="alert"),
        "tooOld": bundle.too_old(),
    }


@cached_words(len(PAGES))
def _header(shown: str) -> Markup:
    links = (
        tag(
            "a",
            _(page.title),
            href=page.address,
            data_page=name,
            data_address=page.address,
            aria_current="page" if name == shown else None,
        )
        for name, page in PAGES.items()
    )
    themes = {"system": _("System"), "light": _("Light"), "dark": _("Dark")}
    purpose, licences = about()
    choices = [
        tag(
            "div",
            [tag("button", title, data_choose_theme=theme) for theme, title in themes.items()],
            css="chips themes",
            role="group",
            aria_label=_("Theme"),
        ),
        c.note(bold("ThetaLab"), ": ", purpose),
        c.note(licences),
        tag("a", _("The software that this site includes"), href=f"/{CREDITS}", target="_blank"),
    ]
    opener = tag("summary", c.icon("more"), aria_label=_("Main menu"))
    return join(
        tag("nav", links, css="site-pages", aria_label=_("Pages")),
        tag("details", opener, box("choices", choices), css="menu site-menu"),
    )


class Header(Companion):
    name = "site"
    parameters = ("lead", "follow", "asked")  # Those of a class.

    def follow(self, query: Mapping[str, str]) -> None:
        if query.keys() & self.parameters:
            self.tab.visitor.notify(_("A class needs the installed app."))

    def tools(self) -> Child:
        return _header(self.tab.page)
