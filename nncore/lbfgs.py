"""L-BFGS."""

from collections.abc import Callable, Iterator

from nncore.checks import Array


def lbfgs(f: Callable[[Array], tuple[float, Array]], x: Array, scale: Array) -> Iterator[tuple[Array, float]]:
    """Walk downhill on f until no step helps."""
    J, g = f(x)
    pairs: list[tuple[Array, Array]] = []
    while True:
        yield x, J
        d, alphas = -g, []
        for s, y in reversed(pairs):
            alphas.append(s @ d / (s @ y))
            d = d - alphas[-1] * y
        d = d * scale
        if pairs:
            s, y = pairs[-1]
            d *= s @ y / (y @ (scale * y))
        for (s, y), alpha in zip(pairs, reversed(alphas), strict=True):
            d = d + (alpha - y @ d / (s @ y)) * s
        for _ in range(12):
            J_new, g_new = f(x + d)
            if J_new < J + 1e-4 * (g @ d):
                break
            d = d / 2
        else:
            return
        if d @ (g_new - g) > 0:
            pairs = [*pairs[-9:], (d, g_new - g)]
        x, J, g = x + d, J_new, g_new
