"""A network and a report show themselves as Markdown, which Jupyter draws and a terminal prints as it is."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nncore.network import Network

MOST_LISTED = 12  # A matrix with more weights than this shows only their range.


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table whose columns line up on the right."""
    cells = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * (width - 1) + ":" for width in widths])
    return "\n".join(f"| {' | '.join(map(str.rjust, row, widths, strict=True))} |" for row in cells)


def network_label(net: Network) -> str:
    """Return a network's sizes in one line, with any g that is not the sigmoid: <Network 400-25-10, relu>."""
    hidden = f", {net.activation}" if net.activation != "sigmoid" and len(net.thetas) > 1 else ""
    output = f", {net.output}" if net.output != "sigmoid" else ""
    return f"<Network {'-'.join(map(str, net.sizes))}{hidden}{output}>"


def network_table(net: Network, weight_count: int) -> str:
    """Return a title and a table with a row for each Θ: its shape, the g that follows it, and its weights."""
    rows = []
    for j, theta in enumerate(net.thetas, 1):
        listed = theta.size <= MOST_LISTED
        weights = theta.round(3).tolist() if listed else f"from {theta.min():.3g} to {theta.max():.3g}"
        g = net.activation if j < len(net.thetas) else net.output
        rows.append([f"Θ{j}", "{} × {}".format(*theta.shape), g, weights])
    title = f"Network {'-'.join(map(str, net.sizes))}, with {weight_count:,} weights"
    return f"{title}\n\n{table(['matrix', 'shape', 'then g', 'weights'], rows)}"
