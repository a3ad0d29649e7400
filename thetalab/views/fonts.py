"""The fonts for print: matplotlib's own, and after it the few characters that the reader's language adds."""

from functools import cache

from matplotlib import font_manager

from thetalab.locale import FOLDER, LANGUAGE


@cache
def _families(language: str) -> list[str]:
    if not (path := FOLDER / language / "print.otf").exists():
        return ["DejaVu Sans"]
    name = f"ThetaLab {language}"  # Or an installed font of its own name might be taken, and found lacking.
    for weight in (400, 700):
        font_manager.fontManager.ttflist.append(
            font_manager.FontEntry(str(path), name=name, weight=weight, size="scalable")
        )
    return ["DejaVu Sans", name]


def families() -> list[str]:
    return _families(LANGUAGE.get())
