"""A model that is not a network of 400 inputs gives its own answers. scikit-learn is the oracle."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

from nncore.explain import switch_off
from thetalab import from_model, read_dataset
from thetalab.data.digits import load_originals

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def unit_rows(images):
    return normalize(images.reshape(-1, images.shape[-1])).reshape(images.shape)


PREPARATIONS = {
    "0-1": lambda images: images,
    "0-255": lambda images: 255 * images,
    "unit-rows": unit_rows,
    "unit-columns": lambda images: unit_rows(images.mT).mT,
    "unit-image": lambda images: normalize(images.reshape(len(images), -1)).reshape(images.shape),
}


def flat(images):
    return images.reshape(len(images), -1)


@pytest.fixture(scope="module")
def large():
    return load_originals()[0] / 255


@pytest.mark.parametrize(
    ("scaling", "side", "by_columns"),
    [*((scaling, 28, False) for scaling in PREPARATIONS), ("unit-columns", 28, True), ("unit-image", 20, True)],
)
def test_the_outputs_and_the_score_are_the_models_own(digits, large, scaling, side, by_columns):
    prepared = PREPARATIONS[scaling](large if side == 28 else digits.X.reshape(-1, 20, 20))
    X = flat(prepared.mT if by_columns else prepared)
    rate = 0.001 if scaling == "0-255" else 0.02
    model = MLPClassifier(40, learning_rate_init=rate, max_iter=30, random_state=0).fit(X[::4], digits.y[::4])
    weights = from_model(model)
    assert (weights.options["scaling"].chosen, weights.by_columns) == (scaling, by_columns)
    assert weights.accuracy == model.score(X, digits.y)
    np.testing.assert_array_equal(weights.model.answers(digits), model.predict(X))
    forward = weights.model.forward(digits.X[7], large[7])
    np.testing.assert_allclose(forward.output, model.predict_proba(X[[7]]), atol=1e-9)
    np.testing.assert_array_equal(forward.a[0], digits.X[[7]])


@pytest.fixture(scope="module")
def regression(digits, large):
    return LogisticRegression(max_iter=30).fit(flat(large), digits.y)


def test_the_nearest_network_serves_where_there_are_only_400_pixels(digits, large, regression):
    weights = from_model(regression)
    answers = weights.model.forward(digits.X).answer
    np.testing.assert_array_equal(answers, weights.network.predict(digits.X))
    assert np.mean(answers == regression.predict(flat(large))) > 0.98


def test_a_users_28_by_28_digits_are_given_to_the_model_at_that_size(tmp_path, digits, large, regression):
    np.savez(tmp_path / "dark.npz", X=flat(255 - load_originals()[0][::5].mT), y=digits.y[::5])
    dataset, model = read_dataset(tmp_path / "dark.npz"), from_model(regression).model
    np.testing.assert_allclose(dataset.originals(), large[::5], atol=1e-12)
    np.testing.assert_array_equal(model.answers(dataset), regression.predict(flat(large[::5])))


def test_a_change_reaches_the_models_own_network(digits, large):
    X = flat(large)
    model = MLPClassifier(20, solver="lbfgs", max_iter=40, random_state=0).fit(X[::4], digits.y[::4])
    changed = from_model(model).model.changed(lambda net: switch_off(net, [1, 2, 3]))
    model.coefs_[1][:3] = 0
    np.testing.assert_array_equal(changed.answers(digits), model.predict(X))
