"""Brings the catalogues up to date with the code and the guides: python -m scripts.messages [new language]

It also compiles them, and cuts the font for PDFs down to the characters that they print.
"""

import sys
import tomllib
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import BytesIO, StringIO
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from thetalab.locale import DOMAIN, FOLDER
from thetalab.locations import PACKAGE

KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
GUIDE_KEYS = ("title", "say", "hint", "then", "text", "why")
PRINTED = ("views/worksheet.py", "views/sheets.py", "data/logic.py")
SOURCE_FONT, SIMPLIFIED = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"), 2


def _guide_texts(table: dict[str, object]) -> Iterator[str]:
    for key, value in table.items():
        if key in GUIDE_KEYS:
            yield str(value)
        elif key in ("step", "options") and isinstance(value, list):
            for inner in value:
                yield from _guide_texts(inner)


def template() -> Catalog:
    messages = Catalog(project="ThetaLab")
    for path in sorted(PACKAGE.rglob("*.py")):
        with path.open("rb") as file, redirect_stderr(StringIO()):  # Babel warns of f-strings that only fill a place.
            for _line, message, comments, _context in extract.extract("python", file, KEYWORDS, ["Translators:"]):
                messages.add(message, locations=[(path.relative_to(PACKAGE).as_posix(), 0)], auto_comments=comments)
    for path in sorted(PACKAGE.rglob("*.toml")):
        for text in _guide_texts(tomllib.loads(path.read_text(encoding="utf-8"))):
            messages.add(text, locations=[(path.relative_to(PACKAGE).as_posix(), 0)])
    for entry in messages:
        entry.flags.discard("python-format")  # A per cent sign is only that.
    return messages


def po_path(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def languages() -> list[str]:
    return sorted(path.parts[-3] for path in FOLDER.glob(f"*/LC_MESSAGES/{DOMAIN}.po"))


def read(language: str) -> Catalog:
    with po_path(language).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()


def printed_characters(catalogue: Catalog) -> set[str]:
    """Those that matplotlib's own font lacks."""
    printed = (message for message in catalogue if any(file in PRINTED for file, _line in message.locations))
    return {character for message in printed for character in "".join(message.string or "") if ord(character) >= 0x2E80}


def cut_font(characters: set[str], path: Path) -> None:
    from fontTools import subset

    options = subset.Options(
        font_number=SIMPLIFIED, layout_features=[], hinting=False, desubroutinize=True, name_IDs=["*"]
    )
    font, cutter = subset.load_font(str(SOURCE_FONT), options), subset.Subsetter(options)
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    subset.save_font(font, str(path), options)


def main(new: list[str]) -> None:
    for language in [*languages(), *new]:
        path = po_path(language)
        catalogue = read(language) if path.exists() else Catalog(language, project="ThetaLab", fuzzy=False)
        catalogue.update(template(), update_creation_date=False)
        for message in catalogue:
            message.flags.discard("python-format")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(read(language)))
        if (characters := printed_characters(catalogue)) and SOURCE_FONT.exists():
            cut_font(characters, FOLDER / language / "print.otf")
        missing = sum(
            message.fuzzy or not message.string or "" in (message.string if message.pluralizable else ())
            for message in catalogue
            if message.id
        )
        print(f"{language}: {len(catalogue)} messages, {missing} to translate or review")


if __name__ == "__main__":
    main(sys.argv[1:])
