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
    "veil": ("#ffffff8c", "#181f2c5e"),  # Over a plane's colours, so that marks stand out from them.
    "mark-rim": (CHALK, SLATE),
}


def css_variables() -> str:
    """The palette as CSS, so that pictures only name their colours. (`light-dark()` would need Safari 17.5.)"""
    fixed = {"blue": BLUE, "orange": ORANGE, "grey": GREY, "slate": SLATE, "chalk": CHALK}
    fixed |= {f"class-{k}": colour for k, colour in enumerate(CLASS_COLOURS)}
    light, dark = ({name: pair[theme] for name, pair in THEMED.items()} for theme in (0, 1))
    return "".join(
        selector + "{" + ";".join(f"--{name}:{value}" for name, value in colours.items()) + "}"
        for selector, colours in ((":root", fixed | light), ("[data-theme=dark]", dark))
    )
