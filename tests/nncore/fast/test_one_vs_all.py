from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import nncore
from nncore import Network
from thetalab.data.recipe import recipe_curve, steps_curve, train_recipe

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:nncore")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):  # scikit-learn is several times slower with more.
        yield


@pytest.fixture(scope="module")
def few(digits):
    """750 threes, fives and eights, the classes that are hardest to tell apart."""
    rows = np.flatnonzero(np.isin(digits.y, [3, 5, 8]))[::2]
    return digits.X[rows], np.searchsorted([3, 5, 8], digits.y[rows])


def assert_agrees(X, y, lam, start=None):
    *_, last = nncore.one_vs_all_steps(X, y, lam, start=start)
    centred = X - X.mean(axis=0)
    solver = LogisticRegression(alpha=lam, solver="newton-cholesky", tol=1e-12, max_iter=200)
    fits = [np.append(solver.fit(centred, y == k).intercept_, solver.coef_) for k in range(y.max() + 1)]
    theirs = Network([fits])
    assert last.converged
    assert nncore.cost(last.net, X, y, lam) == pytest.approx(nncore.cost(theirs, centred, y, lam), rel=2e-5)
    assert nncore.accuracy(theirs.predict(centred), last.net.predict(X)) >= 0.995
    np.testing.assert_allclose(last.net.forward(X).output, theirs.forward(centred).output, atol=0.01)


@pytest.mark.parametrize("lam", [0.01, 0.1, 1, 10, 100, 1000])
def test_agrees_with_scikit_learn_at_any_lambda(few, lam):
    assert_agrees(*few, lam)


AWKWARD = {
    "pixels 0-255": lambda X, y: ((255 * X.clip(0, 1)).astype(np.uint8), y),
    "constant columns": lambda X, y: (np.column_stack([X, np.full((len(X), 3), [0, 0.1, 1e4])]), y),
    "duplicated columns": lambda X, y: (np.tile(X[:, 150:250], 3), y),
    "few duplicated columns": lambda X, y: (np.tile(X[:, 200:215], 2), y),
    "more features than examples": lambda X, y: (X[::7], y[::7]),
    "fewer examples than axes": lambda X, y: (X[::50], y[::50]),
    "unbalanced classes": lambda X, y: (X[247:510], y[247:510]),
    "far from the origin": lambda X, y: (X + 1e5, y),
    "columns in different units": lambda X, y: (X[:, 100:300] * np.resize([1e-3, 1, 1e3], 200), y),
    "one input": lambda X, y: (X[:, [210]], y),
    "no input varies": lambda X, y: (np.ones((600, 70)), y[:600]),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_agrees_with_scikit_learn_on_awkward_data(few, case):
    assert_agrees(*AWKWARD[case](*few), lam=1)


@pytest.mark.parametrize("load", [datasets.load_digits, datasets.load_breast_cancer, datasets.load_wine])
def test_agrees_with_scikit_learn_on_its_own_data(load):
    assert_agrees(*load(return_X_y=True), lam=1)


@pytest.mark.parametrize(("before", "lam"), [(1, 1.3), (1000, 0.1), (0, 10)])
def test_a_warm_start_ends_at_the_same_minimum(few, before, lam):
    assert_agrees(*few, lam, start=nncore.train_one_vs_all(*few, before))


def test_a_warm_start_from_nearby_saves_steps(few):
    start = nncore.train_one_vs_all(*few, 1)
    assert (
        len(list(nncore.one_vs_all_steps(*few, 1.2, start=start))) < len(list(nncore.one_vs_all_steps(*few, 1.2))) / 1.5
    )


def test_the_exercise_takes_few_steps_each_with_the_lectures_cost(digits):
    steps = list(nncore.one_vs_all_steps(digits.X, digits.y))
    costs = [step.cost for step in steps]
    assert len(steps) <= 20
    assert costs == sorted(costs, reverse=True)
    assert costs == pytest.approx([nncore.cost(step.net, digits.X, digits.y, 1) for step in steps], rel=1e-5)
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 100)])
def test_without_lambda_separable_data_ends_finite_and_not_converged(few, rows):
    X, y = few[0][rows], few[1][rows]
    steps = list(nncore.one_vs_all_steps(X, y, 0))
    assert len(steps) <= 100
    assert not steps[-1].converged
    assert np.isfinite(steps[-1].net.thetas[0]).all()
    assert nncore.accuracy(y, steps[-1].net.predict(X)) == 1


def test_without_lambda_overlapping_data_converges_even_with_duplicated_columns():
    X, y = datasets.make_blobs(400, 3, centers=2, cluster_std=6, random_state=0)
    padded = np.column_stack([X, X, np.ones(400)])
    *_, last = nncore.one_vs_all_steps(padded, y, 0, outputs=1)
    theirs = LogisticRegression(alpha=0, tol=1e-10).fit(X, y)
    assert last.converged
    np.testing.assert_allclose(last.net.forward(padded).output[:, 0], theirs.predict_proba(X)[:, 1], atol=1e-3)


@pytest.mark.parametrize("lam", [0, 0.001, 1, 1000])
@pytest.mark.parametrize("rows", [[0], [0, 600], range(0, 4000, 400)])
def test_a_class_without_examples_is_never_the_answer(digits, rows, lam):
    steps = list(nncore.one_vs_all_steps(digits.X[rows], digits.y[rows], lam, outputs=10))
    assert len(steps) <= 150
    assert steps[-1].net.sizes == (400, 10)
    assert set(steps[-1].net.predict(digits.X[rows])) <= set(digits.y[rows])


def test_one_whitening_serves_many_threads_and_gives_what_the_examples_give(few):
    X, y = few
    data, lams = nncore.whiten(X), [0.3, 1, 3, 10]
    with ThreadPoolExecutor(4) as pool:
        nets = list(pool.map(lambda lam: nncore.train_one_vs_all(data, y, lam), lams))
    for lam, net in zip(lams, nets, strict=True):
        np.testing.assert_array_equal(net.thetas[0], nncore.train_one_vs_all(X, y, lam).thetas[0])
    arrays = [array for array in vars(data).values() if array is not None]
    assert not any(array.flags.writeable for array in arrays)
    assert sum(array.nbytes for array in arrays) < 0.7 * X.nbytes


def test_training_leaves_float32_examples_alone(few):
    X = few[0].astype(np.float32)
    nncore.train_one_vs_all(X, few[1])
    assert X.flags.writeable
    np.testing.assert_array_equal(X, few[0].astype(np.float32))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0, 1], [np.nan, 0]]}, "X must hold finite"),
        ({"X": [[0, 1], [1e200, 0]]}, "Scale it down"),
        ({"y": [0, 1, 1]}, r"y must have shape \(2,\)"),
        ({"y": [0, 10**9]}, "from 0 to 999"),
        ({"y": [0, 2], "outputs": 1}, "from 0 to 1"),
        ({"outputs": 0}, "outputs must be a whole number"),
        ({"lam": -1}, "lam must be"),
        ({"start": nncore.GATES["XNOR"]}, "start must be a 2-2 network"),
    ],
)
def test_bad_arguments_say_what_was_expected(change, message):
    with pytest.raises(ValueError, match=message):
        list(nncore.one_vs_all_steps(**{"X": [[0, 1], [1, 0]], "y": [0, 1], **change}))


def test_the_exercises_recipe_and_the_fast_walk_draw_curves_to_the_same_minimum(few):
    recipe, fast = recipe_curve(*few, 2), steps_curve(nncore.one_vs_all_steps(*few, 2))
    assert recipe.costs[0] == pytest.approx(3 * np.log(2))
    assert recipe.costs[-1] == pytest.approx(fast.costs[-1], rel=1e-5)
    np.testing.assert_array_equal(recipe.net.thetas[0], train_recipe(*few, 2).thetas[0])
    for curve in (recipe, fast):
        assert curve.costs[-1] == pytest.approx(nncore.cost(curve.net, *few, 2), rel=1e-6)
        assert len(curve.seconds) == len(curve.costs) > 10
        assert (np.diff(curve.costs) <= 1e-7).all()


def test_a_curve_of_an_endless_walk_ends(few):
    walk = nncore.gradient_descent(Network([np.zeros((3, 401))]), *few, rate=1)
    assert steps_curve(walk, seconds=0).costs == pytest.approx([3 * np.log(2)])


def test_a_walk_from_zero_begins_at_zero_and_only_falls(few):
    steps = list(nncore.one_vs_all_steps(*few, start=Network([np.zeros((3, 401))])))
    costs = [step.cost for step in steps]
    assert not steps[0].net.thetas[0].any()
    assert costs[0] == pytest.approx(3 * np.log(2))
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] == pytest.approx(nncore.cost(nncore.train_one_vs_all(*few), *few, 1), rel=1e-5)
