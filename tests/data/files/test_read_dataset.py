import numpy as np
import pandas as pd
import pytest

from thetalab import InputError
from thetalab.data.digits import load_originals
from thetalab.data.files import read_dataset


def assert_same(dataset, X, y):
    np.testing.assert_allclose(dataset.X, X, atol=1e-9)
    np.testing.assert_array_equal(dataset.y, y)


@pytest.mark.parametrize("kind", ["mat", "mat6", "mat73", "npz", "npy", "csv", "ascii", "octave"])
def test_the_course_conventions_in_every_format(save, few, kind):
    X, y, arrays = few
    dataset = read_dataset(*getattr(save, kind)(arrays))
    assert_same(dataset, X, y)
    assert np.bincount(y[dataset.held_out]).tolist() == [1] * 10


LAYOUTS = {
    "0 to 255": lambda X, y: {"a": X * 255, "b": y},
    "-1 to 1": lambda X, y: {"X": 2 * X - 1, "y": y},
    "dark ink": lambda X, y: {"X": 1 - X, "y": y},
    "labels plus one": lambda X, y: {"X": X, "y": y + 1},
    "course labels minus one": lambda X, y: {"X": X, "y": (y - 1) % 10},
    "one-hot": lambda X, y: {"X": X, "Y": np.eye(10)[y]},
    "transposed": lambda X, y: {"X": X.T, "Y": np.eye(10)[y].T},
    "bias column": lambda X, y: {"X": np.c_[np.ones(len(X)), X], "y": y},
    "channel": lambda X, y: {"X": X.reshape(-1, 20, 20, 1), "y": y},
    "images last": lambda X, y: {"X": X.reshape(-1, 20, 20).T, "y": y},
    "workspace": lambda X, y: {"pred": y[::-1], "sel": X[:20], "X": X, "y": y},
    "train and test": lambda X, y: {"x_test": X[30:], "x_train": X[:30], "y_train": y[:30], "y_test": y[30:]},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(save, few, layout):
    X, y, _ = few
    assert_same(read_dataset(*save.npz(LAYOUTS[layout](X, y))), X, y)


@pytest.mark.parametrize("kind", ["idx", "idx_gz"])
def test_mnist_gets_the_exercises_resize(save, digits, kind):
    images, y = (values[::50] for values in load_originals())
    assert_same(read_dataset(*getattr(save, kind)({"labels": y, "images": images})), digits.X[::50], y)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
def test_csv(save, digits, first, header, index):
    images, y = (values[::100] for values in load_originals())
    table = pd.DataFrame(images.reshape(-1, 784))
    table.insert(0 if first else 784, "label", y)
    assert_same(read_dataset(save.raw("d.csv", table.to_csv(header=header, index=index))), digits.X[::100], y)


def test_columns_sorted_as_text_are_put_back(save, few):
    X, y, _ = few
    table = pd.DataFrame(X).add_prefix("pixel").assign(label=y).sort_index(axis=1)
    assert_same(read_dataset(save.raw("d.csv", table.to_csv(index=False))), X, y)


def test_other_sizes_are_framed(save, net):
    images, y = (values[::50] for values in load_originals())
    dataset = read_dataset(*save.npz({"X": np.pad(images, [(0, 0), (0, 12), (12, 0)]), "y": y}))
    assert score(net, dataset) > 0.9
    assert score(net, dataset.reread(by_columns=True)) < 0.4


def test_grey_grainy_paper_is_removed(save, net):
    (images, y), rng = (values[::50] for values in load_originals()), np.random.default_rng(0)
    photos = rng.uniform(140, 240, (len(y), 1, 1)) * (1 - images / 300) + rng.normal(0, 3, images.shape)
    dataset = read_dataset(*save.npz({"X": photos.astype(np.uint8), "y": y}))
    assert abs(np.median(dataset.X)) < 1e-3
    assert score(net, dataset) > 0.9


@pytest.mark.parametrize("digit", range(10))
def test_a_single_class_keeps_its_label_and_stands_upright(save, digit):
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    dataset = read_dataset(*save.npz({"X": X[y == digit], "y": y[y == digit]}))
    assert (set(dataset.y), dataset.by_columns) == ({digit}, False)


def with_pixel(X, value):
    changed = X.copy()
    changed[3, 210] = value
    return changed


@pytest.mark.parametrize(("top", "stray"), [(255, 400), (255, -100), (1, 1.9), (16, 30)])
def test_a_stray_pixel_leaves_the_other_images_alone(save, few, top, stray):
    X, y, _ = few
    changed = with_pixel(X * top, stray)
    assert_same(read_dataset(*save.csv({"d": np.c_[y, changed]})), changed / top, y)


def score(net, dataset):
    return np.mean(net.predict(dataset.X) == dataset.y)


def test_corrections_can_be_made_and_undone(save, few):
    X, y, arrays = few
    changed = read_dataset(*save.mat(arrays)).reread(by_columns=False, inverted=True, label_shift=-1)
    assert_same(changed, 1 - arrays["X"], arrays["y"].ravel() - 1)
    assert_same(changed.reread(by_columns=True, inverted=False, label_shift=0), X, y)


def test_the_user_may_choose_between_two_label_columns(save, few):
    X, y, _ = few
    table = np.c_[y, X]
    table[:, -1] = np.arange(len(y)) % 2
    dataset = read_dataset(*save.csv({"d": table}))
    assert dataset.label_first is True
    np.testing.assert_array_equal(dataset.reread(label_first=False).y, table[:, -1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda X, y: {"X": X}, "not one label for each image"),
        (lambda X, y: {"X": np.c_[np.ones(len(X)), X]}, "not one label for each image"),
        (lambda X, y: {"X": X, "y": y[1:]}, "not one label for each image"),
        (lambda X, y: {"X": X, "y": y + 0.5, "pred": y}, "has the label"),
        (lambda X, y: {"X": X, "y": np.r_[10, y[1:]]}, "both the label 0 and the label 10"),
        (lambda X, y: {"X": X, "a": y, "b": y[::-1]}, "could be the labels"),
        (lambda X, y: {"X": np.r_[X[:1] * np.nan, X[1:]], "y": y}, "NaN"),
        (lambda X, y: {"X": np.r_[X[:1] * 255, X[1:]], "y": y}, "image 1 has pixels"),
        (lambda X, y: {"X": with_pixel(X * 255, 999), "y": y}, "image 4 has pixels from .* to 999"),
        (lambda X, y: {"X": with_pixel(X * 255, -999), "y": y}, "image 4 has pixels from -999"),
        (lambda X, y: {"X": with_pixel(X, 3), "y": y}, "image 4 has pixels from .* to 3"),
        (lambda X, y: {"X": with_pixel(X, 1e300), "y": y}, "image 4 has pixels"),
        (lambda X, y: {"X": X - X.mean(axis=0), "y": y}, "its mean subtracted"),
    ],
)
def test_refusals(save, few, change, cause):
    with pytest.raises(InputError, match=f"^file.npz: .*{cause}"):
        read_dataset(*save.npz(change(*few[:2])))


@pytest.mark.parametrize(("mean", "deviation"), [(0.5, 1), (0.1307, 0.3081)])
def test_centred_pixels_get_their_background_back(save, digits, mean, deviation):
    images, y = (values[::50] for values in load_originals())
    dataset = read_dataset(*save.npz({"X": (images / 255 - mean) / deviation, "y": y.astype(str)}))
    assert_same(dataset, digits.X[::50], y)
