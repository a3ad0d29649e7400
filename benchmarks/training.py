"""Training against scikit-learn: `python -m benchmarks.training [section …]`.

Each peer gets its best solver, precision and use of cores, and is timed in turn with nncore, best of several.
Peers receive their examples already in their precision. nncore receives float64, and starts from scratch.
"""

import argparse
import os
import platform
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from time import perf_counter, process_time
from typing import Any

import numpy as np
import sklearn
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

import nncore
from nncore import Array, Network, Step
from thetalab.data.digits import built_in_digits, load_digits, load_originals, shrink

# With BUSY=1, for a machine that has other work, it counts processor time and runs everything on one core.
BUSY = bool(os.environ.get("BUSY"))
clock = process_time if BUSY else perf_counter
CORES = 1 if BUSY else os.cpu_count() or 1
CLOSE = 1e-5
HOPELESS = 3  # A setting that takes this many times as long as the best so far is not tried further.
EPOCHS = [6, 8, 10, 12, 14, 17, 20, 24, 28, 34, 42, 55, 70, 90, 120]
SEEDS = range(5)
SLIDER_SECONDS = 0.1

type Setting = dict[str, Any]

# The best of a search over solver, activation, rate, batch size and alpha, judged on the held-out digits.
MLP_SETTINGS: list[Setting] = [
    {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.5, "batch_size": 400, "alpha": 0.5},
    {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.35, "batch_size": 400, "alpha": 0.6},
    {"solver": "sgd", "activation": "tanh", "learning_rate_init": 0.25, "batch_size": 200, "alpha": 0.3},
    {"solver": "adam", "activation": "tanh", "learning_rate_init": 0.01, "batch_size": 400, "alpha": 0.6},
    {"solver": "lbfgs", "activation": "logistic", "alpha": 1.0},
]
RELU_SETTINGS: list[Setting] = [
    {"solver": "sgd", "learning_rate_init": 0.2, "batch_size": 200, "alpha": 0.3, "momentum": 0.8},
    {"solver": "sgd", "learning_rate_init": 0.2, "batch_size": 400, "alpha": 1.0},
    {"solver": "adam", "learning_rate_init": 0.02, "batch_size": 400, "alpha": 1.0},
    {"solver": "adam", "learning_rate_init": 0.03, "batch_size": 400, "alpha": 0.1},
]

type Run = Callable[[], Any]


def timed(run: Run) -> tuple[float, Any]:
    began = clock()
    result = run()
    return clock() - began, result


def fastest(runs: list[Run], threads: int, rounds: int = 5) -> list[float]:
    """Each run's best time. They take turns, so that a busy moment falls on all alike, and short ones go again."""
    best = [np.inf] * len(runs)
    with threadpool_limits(threads):
        for _, i in product(range(rounds), range(len(runs))):
            best[i] = min(best[i], timed(runs[i])[0])
            if best[i] < 0.1:
                best[i] = min(best[i], timed(runs[i])[0])
    return best


def race(ours: Run, theirs: Run, target: float, in_processes: Run | None = None) -> None:
    """Print both times on one core, and then with each side's best use of all cores."""
    times = {"one core": fastest([ours, theirs], 1, 7)}
    if CORES > 1:
        best = np.minimum(times["one core"], fastest([ours, theirs], CORES, 2)).tolist()
        if in_processes:
            best[1] = min(best[1], *fastest([in_processes], 1, 3))
        times[f"best of up to {CORES} cores"] = best
    for cores, (a, b) in times.items():
        print(f"    {cores}: nncore {1000 * a:.0f} ms, peer {1000 * b:.0f} ms, {b / a:.1f}× {mark(b / a >= target)}")


def mark(met: bool) -> str:
    return "[met]" if met else "[MISSED]"


def fit_logistic(X: Array, y: Array, solver: str, tol: float, jobs: int = 1) -> Network:
    model = OneVsRestClassifier(LogisticRegression(solver=solver, tol=tol, max_iter=5000), n_jobs=jobs).fit(X, y)
    return Network([[np.append(each.intercept_, each.coef_) for each in model.estimators_]])


def logistic_settings(X: Array, y: Array, gap: Callable[[Network], float]) -> Iterator[tuple[str, Any]]:
    """Yield, for each solver and precision, the loosest tolerance that gets CLOSE, unless it is far too slow to win.

    liblinear is left out because it regularises the bias, and sag and saga because they are far slower.
    """
    best = np.inf
    for solver, dtype in product(["lbfgs", "newton-cg", "newton-cholesky"], [np.float32, np.float64]):
        examples: Array = X.astype(dtype)
        for tol in [1e-2, 1e-3, 3e-4, 1e-4, 5e-5, 2e-5, 1e-5, 5e-6, 2e-6, 1e-6, 1e-7, 1e-8]:
            run = partial(fit_logistic, examples, y, solver, tol)
            seconds, net = timed(run)
            if gap(net) <= CLOSE:
                best = min(best, seconds)
                yield f"{solver}, {dtype.__name__}, tol {tol:g}, gap {gap(net):.1e}", run
            if gap(net) <= CLOSE or seconds > HOPELESS * best:
                break


def against_scikit_learn(name: str, X: Array, y: Array, target: float) -> None:
    """Race scikit-learn's quickest setting on one data set, to a cost that is within CLOSE of the optimum."""
    optimum = nncore.cost(fit_logistic(X, y, "newton-cholesky", 1e-10), X, y, 1)

    def gap(net: Network) -> float:
        return nncore.cost(net, X, y, 1) / optimum - 1

    ours = partial(nncore.train_one_vs_all, X, y)
    print(f"  {name}, {X.shape[0]}×{X.shape[1]}: nncore's gap {gap(ours()):.1e} {mark(gap(ours()) <= CLOSE)}")
    settings = dict(logistic_settings(X, y, gap))
    times = fastest(list(settings.values()), 1, 3)  # A single timing can be so far out that a slower setting wins.
    setting = list(settings)[np.argmin(times)]
    theirs = settings[setting]
    print(f"  scikit-learn: {setting}; target {target}×")
    race(ours, theirs, target, partial(theirs, jobs=CORES))


def one_vs_all() -> None:
    digits = load_digits()
    against_scikit_learn("the exercise's digits", digits.X, digits.y, target=5)


def other_data() -> None:
    images, labels = load_originals()
    X, y = datasets.load_digits(return_X_y=True)
    against_scikit_learn("8×8 digits", X, y, target=1)
    X, y = datasets.make_blobs(5000, 100, centers=10, cluster_std=20, random_state=0)
    against_scikit_learn("overlapping blobs", X, y, target=1)
    against_scikit_learn("28×28 digits", images.reshape(len(images), -1) / 255, labels, target=1)


def training_digits() -> tuple[Array, Array]:
    digits = built_in_digits()
    return digits.X[~digits.held_out], digits.y[~digits.held_out]


def score(train: Callable[..., Any], seeds: range = SEEDS) -> tuple[float, float]:
    """The best time, and the mean accuracy on the held-out digits."""
    digits = built_in_digits()
    times, models = zip(*(timed(partial(train, seed=seed)) for seed in seeds), strict=True)
    answers = [model.predict(digits.X[digits.held_out]) for model in models]
    return min(times), round(float(np.mean(answers == digits.y[digits.held_out])), 6)


def against_mlp(hidden: tuple[int, ...], settings: list[Setting], bar: float, target: float, **kind: Any) -> None:
    """Race the quickest setting that averages `bar` on the held-out digits."""
    X, y = training_digits()
    X32 = X.astype(np.float32)

    def fit_mlp(seed: int = 0, **setting: Any) -> MLPClassifier:
        return MLPClassifier(hidden, random_state=seed, **setting).fit(X32, y)

    ours = partial(nncore.train_network, X, y, hidden, **kind)
    accuracy = score(ours)[1]
    print(f"  train_network: {accuracy:.2%} held out over {len(SEEDS)} seeds {mark(accuracy >= bar)}")
    print(f"  over 20 seeds: {score(ours, range(20))[1]:.2%}")
    found: list[tuple[float, float, Setting]] = []
    for setting in settings:
        for epochs in EPOCHS:
            seconds, accuracy = score(partial(fit_mlp, **setting, max_iter=epochs))
            if accuracy >= bar:
                found.append((seconds, accuracy, {**setting, "max_iter": epochs}))
            if any(seconds >= other for other, _, _ in found):
                break
    _, accuracy, setting = min(found, key=lambda each: each[0])
    print(f"  MLPClassifier, float32: {accuracy:.2%} with {setting}; target {target}×")
    race(ours, partial(fit_mlp, **setting), target)


def network() -> None:
    against_mlp((25,), MLP_SETTINGS, bar=0.933, target=5)


def relu() -> None:
    """The current edition's 400-25-15-10. ReLU and softmax are MLPClassifier's defaults."""
    against_mlp((25, 15), RELU_SETTINGS, bar=0.925, target=5, activation="relu", output="softmax")


def kinds() -> None:
    """400-25-10 with each activation and output."""
    train = partial(nncore.train_network, *training_digits())
    for activation, output in product(nncore.ACTIVATIONS, nncore.OUTPUTS):
        seconds, accuracy = score(partial(train, activation=activation, output=output))
        print(f"  {activation}, {output}: {accuracy:.1%} held out, {1000 * seconds:.0f} ms")


def slider() -> None:
    """A move of λ by a factor of 1.5, as the page makes it: one thread, the whitening kept, a warm start."""
    digits = load_digits()
    data, y = nncore.whiten(digits.X[~digits.held_out]), digits.y[~digits.held_out]

    def held_out(net: Network) -> float:
        return nncore.accuracy(digits.y[digits.held_out], net.predict(digits.X[digits.held_out]))

    def within(seconds: float, steps: Iterator[Step]) -> Step:
        deadline = clock() + seconds
        for step in steps:
            if clock() > deadline:
                return step
        return step

    print(f"  λ       cold      warm   | warm, cut off at {1000 * SLIDER_SECONDS:.0f} ms: gap, held out | at the end")
    for lam in [1000, 100, 10, 1, 0.1, 0.01, 0.001, 0]:
        steps = partial(nncore.one_vs_all_steps, data, y, lam)
        start = nncore.train_one_vs_all(data, y, 1.5 * lam or 0.001)
        (cold, _), (warm, end), (_, cut) = (
            min((timed(partial(within, limit, steps(start=begin))) for _ in range(3)), key=lambda run: run[0])
            for begin, limit in [(None, np.inf), (start, np.inf), (start, SLIDER_SECONDS)]
        )
        print(
            f"  {lam:<6g}{1000 * cold:4.0f} ms {1000 * warm:6.0f} ms   | "
            f"{cut.cost / end.cost - 1:.0e}, {held_out(cut.net):.1%} | {held_out(end.net):.1%}"
        )


def peak_bytes(run: Run) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling() -> None:
    """5000 and 50,000 examples, drawn alike: the digits, each moved by up to a pixel, with a little noise."""
    (images, labels), rng = load_originals(), np.random.default_rng(0)
    moved = [shrink(np.roll(images / 255, rng.integers(-1, 2, 2).tolist(), (1, 2))) for _ in range(10)]
    order = rng.permutation(len(moved) * len(labels))
    X, y = np.vstack(moved)[order], np.tile(labels, len(moved))[order]
    X += rng.normal(0, 0.02, X.shape)
    for train in (nncore.train_one_vs_all, nncore.train_network):
        runs: list[Run] = [partial(train, X[:m], y[:m]) for m in (5000, 50_000)]
        for unit, (small, large) in [
            ("ms", 1000 * np.array(fastest(runs, 1, 3))),
            ("MB at peak", np.array([peak_bytes(run) for run in runs]) / 1e6),
        ]:
            growth = large / small
            print(f"  {train.__name__}: {small:.0f} → {large:.0f} {unit}, {growth:.1f}× {mark(bool(growth <= 12))}")


SECTIONS = {section.__name__: section for section in (one_vs_all, network, relu, kinds, slider, scaling, other_data)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="section", help=f"any of {', '.join(SECTIONS)}; all by default")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}")
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"{platform.machine()}, {CORES} cores, numpy {np.__version__}, scikit-learn {sklearn.__version__}")
    with threadpool_limits(1):
        for name in names:
            print(name, flush=True)
            SECTIONS[name]()


if __name__ == "__main__":
    main()
