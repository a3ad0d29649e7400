"""Boundaries on points that a visitor brings, sprays, or gets in a link."""

import csv
import re

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from thetalab import read_points


@pytest.fixture
def moons(tmp_path):
    """Writes a table with one column in tens of thousands and the other near 1."""

    def write(count, header="income ($),ratio,kind", labels=("no", "yes")):
        X, y = make_moons(count, noise=0.15, random_state=0)
        rows = [f"{50_000 + 20_000 * a},{1 + b / 10},{labels[k]}" for (a, b), k in zip(X, y, strict=True)]
        (path := tmp_path / f"moons-{count}.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return path

    return write


@pytest.fixture
def flowers(tmp_path):
    frame = load_iris(as_frame=True).frame.assign(pot=["a", "b"] * 75)
    frame.to_csv(tmp_path / "flowers.csv")
    return tmp_path / "flowers.csv"


def per_cent(page, model):
    return float(page.status(f"{model} accuracy").split("%")[0])


def scikit_learns(points, degree, lam):
    logistic = OneVsRestClassifier(LogisticRegression(alpha=lam, tol=1e-10, max_iter=10_000))
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler(), logistic)
    return pytest.approx(100 * model.fit(points.X, points.y).score(points.X, points.y), abs=0.006)


def trained(page, steps):
    return page.send("step", steps).finish()


def downloaded(page):
    return list(csv.reader(page.lesson.download("points.csv").decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize(("degree", "lam"), [(1, 0), (3, 1)])
def test_one_vs_all_ends_where_scikit_learn_does_and_the_network_learns_at_any_scale(tab, moons, degree, lam):
    page = trained(tab(f"/boundaries?held=0&degree={degree}&lam={lam}").upload("points", path := moons(200)), 1000)
    assert per_cent(page, "One-vs-all") == scikit_learns(read_points(path), degree, lam)
    assert page.status("One-vs-all accuracy").endswith("training") and "held out" not in page.text("costs")
    assert lam or per_cent(page, "Network") > 97


@pytest.mark.parametrize(
    ("name", "about", "learned"),
    [
        ("ex2data1.txt", "100 points", 97),
        ("ex2data2.txt", "118 points", 85),
        ("ex6data2.mat", "863 points", 97),
        ("penguins.csv", "342 points, classed by “species”. 2 rows with an empty cell were left out.", 97),
    ],
)
def test_the_sample_files(tab, samples, name, about, learned):
    path = samples / "points" / name
    page = trained(tab("/boundaries?held=0&degree=2&lam=0").go("files").upload("any", path), 3000)
    assert page.text("hint").startswith(about)
    assert per_cent(page, "One-vs-all") == scikit_learns(read_points(path), 2, 0)
    assert per_cent(page, "Network") > learned


def test_the_courses_exam_scores_give_the_courses_figures(tab, samples):
    page = trained(tab("/boundaries?held=0").upload("points", samples / "points" / "ex2data1.txt"), 1000)
    assert page.status("One-vs-all accuracy") == "89% training"
    assert "training 0.203" in page.text("costs-0")


def test_one_vs_all_comes_to_rest(tab, moons):
    page = trained(tab("/boundaries?held=0&rate=0.3").upload("points", moons(200)), 600)
    start = page.lesson.run.now.nets[0].thetas[0]
    for step in range(620, 1200, 60):
        np.testing.assert_allclose(trained(page, step).lesson.run.now.nets[0].thetas[0], start, atol=1e-4)


def test_points_lie_where_the_axes_numbers_say(tab):
    page = tab("/boundaries?held=0&points=10000:0.5:0,30000:1.5:1,50000:2.5:0&names=pay,ratio,kind,a,b")
    x, y = map(float, re.match(r"M([\d.]+) ([\d.]+)", page.find("mark class-1", "points-0")[0].get("d")).groups())
    ticks = {text.text: float(text.get("x")) for text in page.find("muted", "plane-0")}
    left, top, side = (float(page.find("area")[0].get(name)) for name in ("x", "y", "width"))
    assert (x - left, top + side - y) == pytest.approx((ticks["30,000"], ticks["1.5"]), abs=0.2)


def test_300_points_travel_in_the_link_with_their_run(tab, moons):
    page = trained(tab("/boundaries").upload("points", moons(300)), 40).send("point", "0.5,0.5").send("advance")
    other = tab(page.link).finish()
    assert other.lesson.is_all_in_its_link() and not page.lesson.is_all_in_its_link()
    for part in ("plane-0", "plane-1", "points-0", "costs-1"):
        assert other.markup(part) == page.markup(part)
    assert downloaded(other) == downloaded(page)
    middle = (read_points(moons(300)).X.min(axis=0) + read_points(moons(300)).X.max(axis=0)) / 2
    assert list(map(float, downloaded(other)[-1][:2])) == pytest.approx(middle, rel=1e-3)


def test_a_guide_asks_about_points_in_its_link(tab, moons, tmp_path):
    page = trained(tab("/boundaries").upload("points", moons(300)), 30)
    step = f'link = "{page.link}"\nsay = "How many?"\ncheck = "number"\nvalue = "network accuracy"\n'
    (tmp_path / "mine.toml").write_text(f'format = 1\ntitle = "Moons"\n[[step]]\n{step}')
    student = tab("/files").upload("any", tmp_path / "mine.toml").finish()
    assert student.markup("points-0") == page.markup("points-0")
    assert student.status("Network accuracy").startswith("?")


def test_more_points_stay_in_the_tab_and_their_link_waits_for_the_file(tab, moons):
    page = trained(tab("/boundaries").upload("points", moons(301)).send("point", "0.2,0.2"), 30)
    assert len(page.link) < 100 and "stay in this tab" in page.text()
    link = page.link
    assert page.open("/boundaries").open(link).finish().text("hint").startswith("301 points")
    other = tab(link).finish()
    assert "which a link cannot carry" in other.text("hint") and other.status("Network accuracy") == "–"
    assert other.upload("points", moons(301)).finish().markup("plane-1") == page.markup("plane-1")


def test_a_teachers_link_never_shows_a_students_other_table(tab, moons):
    link = tab("/boundaries").upload("points", moons(301)).link
    student = tab("/boundaries").upload("points", moons(302))
    student.tab.show(link, borrowed=True)
    assert "0 training points" in student.look().html and "moons-302" not in student.html


def test_names_stay_text_on_the_page_in_the_link_and_in_the_download(tab, moons):
    path = moons(20, '<b>高</b>,"a ""b"", c&d=e",=SUM(A1)', ("<i>", "是+%20"))
    page = tab(tab("/boundaries").upload("points", path).link)
    assert "<b>高</b>" in page.text("plane-0") and 'a "b", c&d=e' in page.text("plane-0")
    assert page.button("<i>") is not None and page.button("是+%20") is not None
    assert "“=SUM(A1)”" in page.text("hint")
    assert downloaded(page)[0] == ["<b>高</b>", 'a "b", c&d=e', "'=SUM(A1)"]


def test_other_columns_and_another_label_can_be_chosen(tab, flowers, moons):
    assert not tab("/boundaries").upload("points", moons(20)).find("column-choices")[0].findall(".//select")
    page = tab("/boundaries").upload("points", flowers).send("column:0", 4)
    assert downloaded(page)[:2] == [["petal width (cm)", "sepal width (cm)", "target"], ["0.2", "3.5", "0"]]
    assert downloaded(page.send("column:0", 2))[0][:2] == ["sepal width (cm)", "petal width (cm)"]
    assert page.send("column:2", 6).lesson.class_names == ("a", "b")
    assert page.lesson.sizes[-1] == 1


def test_a_refused_table_leaves_the_page_as_it_was(tab, moons, tmp_path):
    page = trained(tab("/boundaries").upload("points", moons(20)), 10)
    link = page.link
    (tmp_path / "prices.csv").write_text("".join(f"{k},{k % 7},{k * k}.5\n" for k in range(30)))
    assert "is a measurement" in page.upload("points", tmp_path / "prices.csv").text("notices")
    assert page.link == link and page.button("moons-20.csv") is not None
    assert "is a measurement" in page.go("files").upload("any", tmp_path / "prices.csv").text("notices")


@pytest.mark.parametrize("count", [20, 64, 100, 400, 401, 784])
def test_files_sends_a_table_of_any_length_to_boundaries(tab, moons, count):
    page = tab("/files").upload("any", moons(count, labels=(0, 1)))
    assert page.text("hint").startswith(f"{count} points")


def test_files_names_the_limit_of_points(tab, moons):
    assert "limit of 20,000 points" in tab("/files").upload("any", moons(20_001)).text("notices")


def test_a_pattern_does_not_cost_the_visitor_their_points(tab, moons):
    page = tab("/boundaries").upload("points", moons(20))
    link = page.link
    assert page.press("Spiral").link == "/boundaries?data=spiral"
    assert page.press("moons-20.csv").link == link
    assert tab(link).press("Spiral").press("From the link").link == link


def test_iris_has_its_credit_and_its_four_columns(tab):
    page = trained(tab("/boundaries").press("Iris"), 300)
    assert "Anderson" in page.text("hint") and per_cent(page, "Network") > 90
    assert page.send("column:0", 0).link == "/boundaries?data=iris&columns=0,3"
    assert downloaded(page)[1] == ["5.1", "0.2", "setosa"]


def test_the_empty_plane_is_sprayed_learned_and_undone_stroke_by_stroke(tab):
    page = tab("/boundaries").press("Empty")
    assert "aria-disabled" in page.button("Play").attrib
    for brush, across in enumerate((0.25, 0.75)):
        page.send("brush", brush).send("point", f"{across},0.1")
        for down in np.linspace(0.1, 0.9, 15):
            page.send("spray", f"{across},{down}")
    points = page.lesson.run.now.points
    assert len(points.y) > 40 and np.array_equal(points.y, points.X[:, 0] > 0)
    assert trained(page, 100).status("Network accuracy") == "100% training"
    assert downloaded(tab(page.link).finish()) == downloaded(page)
    assert page.send("undo").finish().lesson.run.now.points.y.tolist() == [0] * np.sum(points.y == 0)
    assert "nan" not in page.send("undo").finish().text()
    assert page.status("Network accuracy") == "–"


@pytest.mark.parametrize(
    "query",
    [
        "data=own",
        "points=1:1:0,1:2:1",
        "points=1:1:0,2:2:0",
        "points=nan:1:0,2:2:1",
        "points=1:1:0,2:2:4",
        "columns=1,1",
        "points=" + ",".join(f"{k}:{k}:{k % 2}" for k in range(301)),
    ],
    ids=lambda query: query[:30],
)
def test_a_link_with_unusable_points_says_so(tab, query):
    page = tab(f"/boundaries?{query}")
    assert "cannot be used" in page.text("notices") and page.link == "/boundaries"


@pytest.mark.parametrize("ends", [("-1e100", "1e100"), ("1e-310", "2e-310"), ("1e16", "10000000000000002")])
def test_the_largest_and_smallest_ranges_are_drawn_and_learned(tab, ends):
    page = tab(f"/boundaries?points={ends[0]}:0:0,{ends[1]}:1:1&step=60").finish().send("point", "0.9,0.1")
    assert page.status("Network accuracy") == "100% training" and len(downloaded(page)) == 4
