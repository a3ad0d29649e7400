import pytest

import nncore
from tests.needs import sample_models
from thetalab import InputError
from thetalab.data.files import read_dataset, read_weights


def test_the_figures_of_the_courses_weights(samples, digits):
    weights = read_weights(samples / "weights/ex3weights.mat")
    assert weights.notes[0] == "Read column by column, with the last output as 0: 97.52% of the 5000 digits."
    assert nncore.cost(weights.network, digits.X, digits.y) == pytest.approx(0.2876291651613, abs=1e-10)
    assert nncore.cost(weights.network, digits.X, digits.y, lam=1) == pytest.approx(0.3837698590909, abs=1e-10)


@pytest.mark.parametrize(
    ("pattern", "accuracy"),
    [("octave-text.mat", 0.9516), ("one-file-each/*", 0.955), ("csv-with-bom/*", 0.9488), ("other-data.txt", 0.0552)],
)
def test_students_weights(samples, pattern, accuracy):
    weights = read_weights(*samples.glob(f"weights/{pattern}"))
    assert weights.accuracy == pytest.approx(accuracy)
    assert any("No convention fits" in note for note in weights.notes) == (accuracy < 0.1)


@pytest.mark.parametrize(
    ("pattern", "accuracy", "scaling"),
    [
        ("course-relu.keras", 0.982, "0-1"),
        ("course-relu.npz", 0.982, "0-1"),
        ("relu-784.keras", 0.9948, "unit-columns"),
        ("batch-norm.h5", 0.997, "0-1"),
        ("standardised.pth", 0.9648, "mnist"),
        ("normalised.keras", 0.9958, "unit-columns"),
        ("no-biases/*", 0.9478, "0-1"),
        ("made/pruned.pt", 0.1828, "0-1"),
        ("made/weight-norm.pt", 0.9504, "0-1"),
        ("made/with-version.pt", 0.9504, "0-1"),
        ("made/two-blocks.keras", 0.9474, "0-1"),
    ],
)
def test_students_models(samples, pattern, accuracy, scaling):
    weights = read_weights(*sample_models(samples, pattern))
    assert (weights.accuracy, weights.options["scaling"].chosen) == (pytest.approx(accuracy), scaling)
    assert weights.sure == (accuracy > 0.3)


def test_pixels_from_a_hundredth_can_be_chosen(samples):
    assert read_weights(*samples.glob("models/no-biases/*")).reread(scaling="0.01-1").accuracy == pytest.approx(0.949)


def test_a_model_in_bfloat16(samples):
    """Keras 3.16 gives 93.86%. It also rounds each activation to bfloat16."""
    assert read_weights(*sample_models(samples, "made/bfloat16.keras")).accuracy == pytest.approx(0.9386, abs=0.001)


@pytest.mark.parametrize(
    ("name", "cause"), [("convolutional.keras", "convolutional network"), ("made/log-sigmoid.keras", "use log_sigmoid")]
)
def test_students_models_that_cannot_be_run(samples, name, cause):
    with pytest.raises(InputError, match=cause):
        read_weights(*sample_models(samples, name))


def test_weights_of_the_wrong_size(samples):
    with pytest.raises(InputError, match=r"25×785.*25×26.*25×401 and 10×26"):
        read_weights(*sorted(samples.glob("weights/wrong-size/*")))


@pytest.mark.parametrize(
    ("pattern", "accuracy"), [("kaggle-header.csv", 0.924), ("label-first.csv", 0.98), ("uint8-rows/*", 0.9746)]
)
def test_students_digits(samples, pattern, accuracy):
    net, dataset = (
        read_weights(samples / "weights/ex3weights.mat").network,
        read_dataset(*samples.glob(f"datasets/{pattern}")),
    )
    assert nncore.accuracy(dataset.y, net.predict(dataset.X)) == pytest.approx(accuracy)
