"""The Digits page."""

import re


def samples_in(markup):
    return [tuple(map(int, pair)) for pair in re.findall(r'aria-label="Sample (\d+), digit (\d)"', markup)]


def test_the_grid_has_100_different_samples_with_their_own_labels(tab, digits):
    page = tab("/digits")
    first = samples_in(page.html)
    assert len(set(first)) == 100
    assert all(digits.y[i] == label for i, label in first)
    assert samples_in(page.send("shuffle").html) != first
    assert {label for _, label in samples_in(page.send("digit", 7).html)} == {7}


def test_the_course_view_transposes_and_labels_zero_as_ten(tab, digits):
    page = tab("/digits?sample=3&course=1&pixel=126")
    assert page.status("Label") == "y = 10"
    assert f"= {digits.X[3].reshape(20, 20).ravel(order='F')[126]:.2f}" in page.text("sample").replace("−", "-")
    assert page.send("predict").link == "/predictor?open=&sample=3"
