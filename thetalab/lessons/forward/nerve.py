"""The lecture's picture of a nerve cell, on one line."""

from markupsafe import Markup

from thetalab.locale import _
from thetalab.views import svg


def nerve_cell(inputs: str, name: str) -> Markup:
    """Dendrites that carry `inputs`, the cell body, and the axon that carries the unit `name`."""
    dendrites = "".join(f"M150 {y}Q185 {y} 222 22M166 {y}l-11 {dy}" for y, dy in ((5, 7), (22, -6), (39, -7)))
    return svg.figure(
        520,
        44,
        _("A nerve cell: the inputs are its dendrites and the output is its axon"),
        svg.path(dendrites + "M290 22H392M392 22q10 0 18-11M392 22h20M392 22q10 0 18 11", "nerve"),
        svg.rect(216, 4, 82, 36, "disc bias", rx=18),
        svg.text(257, 22, _("sum, g")),
        svg.text(140, 12, _("dendrites"), "muted end"),
        svg.text(140, 33, inputs, "end"),
        svg.text(422, 12, _("axon"), "muted start"),
        svg.text(422, 33, name, "start"),
        css="cell",
    )
