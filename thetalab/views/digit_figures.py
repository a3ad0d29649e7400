"""Pictures of digits: many as one sprite, one large, and one unrolled into its vector."""

from markupsafe import Markup

from nncore import Array
from thetalab.data.digits import PIXELS, SIDE
from thetalab.locale import _
from thetalab.views import raster, svg
from thetalab.views.markup import Child, tag
from thetalab.views.text import fixed, sub


def sprite(images: Array, columns: int, buttons: Child, label: str, css: str = "") -> Markup:
    """One picture of all the images, under one real button for each."""
    style = f"--columns:{columns};background-image:url({raster.ink(raster.tiled(images, columns))})"
    return tag("div", buttons, css=("sprite", css), role="group", aria_label=label, style=style)


def sample_button(sample: int, digit: int, **more: object) -> Markup:
    label = _("Sample {sample}, digit {digit}", sample=sample, digit=digit)
    return tag("button", data_send="sample", data_value=sample, aria_label=label, **more)


def picture(address: str, label: str, css: str = "crisp") -> Markup:
    return tag("img", css=css, src=address, alt=label)


def captioned(address: str, caption: Child, css: str = "crisp") -> Markup:
    return tag("figure", picture(address, "", css), tag("figcaption", caption))


def _pointer_area(width: float, height: float, where: str) -> Markup:
    """An unseen area over a picture. Pointing at it sends `glance`, and pressing sends `choose`."""
    return svg.rect(0, 0, width, height, "area", data_hover=f"glance:{where}", data_drag=f"choose:{where}")


def large_digit(x: Array, pixel: int, label: str, hidden: bool = False) -> Markup:
    """The image with one pixel and its row marked. With `hidden`, its number is not shown."""
    cell = 18
    side, (row, column) = SIDE * cell, divmod(pixel, SIDE)
    left, top = 96, side - 22 if row < 3 else 22
    return svg.figure(
        side,
        side,
        label,
        svg.image(0, 0, side, side, raster.ink(x)),
        svg.rect(0, row * cell, side, cell, "marker thin"),
        svg.rect(column * cell, row * cell, cell, cell, "marker"),
        svg.rect(left - 90, top - 17, 180, 34, "pill", rx=6),
        svg.text(left, top, f"x{sub(pixel + 1)} = {'?' if hidden else fixed(x[pixel])}", "strong large"),
        _pointer_area(side, side, "image"),
    )


def unrolled(x: Array, pixel: int, hidden: bool = False) -> Markup:
    """The 400 pixels in one line, with the marked row enlarged below it."""
    width, first = 700, pixel // SIDE * SIDE
    fine, cell = width / PIXELS, width / SIDE
    values = x[first : first + SIDE]
    body = [
        svg.path(f"M{first * fine} 34h{SIDE * fine}L{width} 58H0z", "track"),
        svg.image(0, 0, width, 34, raster.ink(x[None])),
        svg.rect(first * fine, 0, SIDE * fine, 34, "marker"),
        svg.image(0, 58, width, 30, raster.ink(values[None])),
        svg.rect((pixel - first) * cell, 58, cell, 30, "marker"),
        *(
            svg.text(
                (k + 0.5) * cell, 102, "?" if hidden else fixed(value, 1), "strong" if first + k == pixel else "muted"
            )
            for k, value in enumerate(values.tolist())
        ),
        _pointer_area(width, 34, "vector"),
    ]
    label = _("The vector x, with entries {first} to {last} enlarged", first=first + 1, last=first + SIDE)
    return svg.figure(width, 112, label, *body)
