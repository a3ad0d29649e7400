from itertools import product

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

import nncore

TABLES = {"AND": "0001", "OR": "0111", "NOR": "1000", "NAND": "1110", "XOR": "0110", "XNOR": "1001", "NOT": "1100"}


@pytest.mark.parametrize("name", TABLES)
def test_each_gate_computes_its_table(name):
    assert "".join(map(str, nncore.GATES[name].predict([[0, 0], [0, 1], [1, 0], [1, 1]]))) == TABLES[name]


def test_xnor_has_the_lectures_weights():
    expected = [[[-30, 20, 20], [10, -20, -20]], [[-10, 20, 20]]]
    assert [theta.tolist() for theta in nncore.GATES["XNOR"].thetas] == expected
    assert [theta.tolist() for theta in nncore.build_gate([1, 0, 0, 1]).thetas] == expected


@pytest.mark.parametrize(("inputs", "single_neurons"), [(1, 4), (2, 14), (3, 104)])
def test_every_table_is_built_and_with_one_neuron_wherever_one_is_enough(inputs, single_neurons):
    rows = list(product([0, 1], repeat=inputs))
    gates = {table: nncore.build_gate(table) for table in product([0, 1], repeat=2**inputs)}
    for table, net in gates.items():
        assert net.forward(rows).output[:, 0] == pytest.approx(table, abs=1e-3)
    assert sum(len(net.thetas) == 1 for net in gates.values()) == single_neurons


@pytest.mark.parametrize("table", [[], [0, 1, 1], [0, 1, 2, 0], [0] * 16, [[0, 1], [1, 0]]])
def test_a_bad_table_says_what_was_expected(table):
    with pytest.raises(ValueError, match="2, 4 or 8 outputs"):
        nncore.build_gate(table)


@pytest.mark.parametrize("degree", [1, 2, 5])
def test_polynomial_features_match_scikit_learn(degree):
    X = np.random.default_rng(0).normal(size=(6, 3))
    features = nncore.polynomial_features(X, degree)
    np.testing.assert_allclose(features, PolynomialFeatures(degree, include_bias=False).fit_transform(X))
    assert features.shape[1] == sum(nncore.count_terms(3, d) for d in range(1, degree + 1))


def test_an_image_has_80200_quadratic_terms():
    assert nncore.count_terms(400, 2) == 80_200
