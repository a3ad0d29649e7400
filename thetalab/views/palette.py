"""The one palette. Blue is positive or 1; orange is negative or 0."""

# Fills and lines, which read on both themes.
BLUE, ORANGE, GREEN, VIOLET = "#2f86e0", "#f08418", "#1fa883", "#a468dc"
CLASS_COLOURS = (ORANGE, BLUE, GREEN, VIOLET)
GREY = "#8490a3"
SLATE, CHALK = "#111826", "#ffffff"  # A digit's background and its ink.

# Surfaces and text, as (light, dark). Every text colour has a contrast of 4.5 or more on each surface.
THEMED = {
    "page": ("#f3f5f9", "#0e131c"),
    "card": ("#ffffff", "#181f2c"),
    "well": ("#eef1f6", "#222b3c"),
    "line": ("#d9dfe9", "#333f54"),
    "text": ("#1b2433", "#e7ecf4"),
    "muted": ("#586579", "#a3afc2"),
    "blue-text": ("#1766bd", "#72b4fa"),
    "orange-text": ("#a84e00", "#f9a857"),
}


def css_variables() -> str:
    """The palette as CSS, so that pictures name their colours and the browser picks the theme."""
    fixed = {"blue": BLUE, "orange": ORANGE, "grey": GREY, "slate": SLATE, "chalk": CHALK}
    fixed |= {f"class-{k}": colour for k, colour in enumerate(CLASS_COLOURS)}
    themed = {name: f"light-dark({light},{dark})" for name, (light, dark) in THEMED.items()}
    return ":root{" + ";".join(f"--{name}:{value}" for name, value in (fixed | themed).items()) + "}"
