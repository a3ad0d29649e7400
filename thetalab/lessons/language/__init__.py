"""The switch of language. It loads the address again with `lang`, and the new document inherits the tab's work."""

from thetalab.engine import controls as c
from thetalab.engine.companion import Companion
from thetalab.locale import LANGUAGE, LANGUAGES, own_name, tag_of
from thetalab.views.markup import Child, tag


class LanguageSwitch(Companion):
    name = "language"
    parameters = ("lang",)  # The host has read it. It leaves the address, so that a copied link suits any reader.

    def tools(self) -> Child:
        others = [
            tag("button", own_name(other), css="quiet language", data_language=other, lang=tag_of(other))
            for other in LANGUAGES
            if other != LANGUAGE.get()
        ]
        return others if len(others) < 2 else c.menu(own_name(LANGUAGE.get()), others)
