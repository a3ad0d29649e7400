"""The lecture's picture of a nerve cell."""

from markupsafe import Markup

from thetalab.locale import _
from thetalab.views import svg


def nerve_cell(inputs: str) -> Markup:
    """Dendrites that carry `inputs`, the cell body, and the axon that carries the unit's output."""
    branches = ((22, -14), (70, 13), (118, 15))
    dendrites = "".join(f"M120 {y}Q185 {y} 228 70M150 {y + (70 - y) // 12}l-24 {twig}" for y, twig in branches)
    axon = "M312 70C350 58 372 84 420 70M420 70q16 0 30-24M420 70h36M420 70q16 0 30 24"
    return svg.figure(
        560,
        170,
        _("A nerve cell: the inputs are its dendrites and the output is its axon"),
        svg.path(dendrites + axon, "nerve"),
        svg.rect(216, 34, 100, 72, "disc bias", rx=36),
        svg.text(266, 70, _("sum, g"), "large"),
        svg.text(104, 70, inputs, "end large"),
        svg.text(468, 70, _("output"), "start large"),
        svg.text(150, 156, _("dendrites"), "muted"),
        svg.text(266, 156, _("one unit"), "muted"),
        svg.text(385, 156, _("axon"), "muted"),
        css="cell",
    )
