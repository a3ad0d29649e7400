"""Tables of points, as people, spreadsheets and libraries write them."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.io import savemat
from sklearn import datasets

from thetalab import InputError, read_points
from thetalab.data.files import points_csv
from thetalab.data.measured import MOST_POINTS, iris

COUNT = 24
X = np.array([[(k * 7 % 13) - 3.25, 21_000 + 1_250 * (k * k % 11)] for k in range(COUNT)])
Y = np.arange(COUNT) % 3 % 2


def rows(line, labels=("no", "yes")):
    return "".join(
        line.format(a=a, b=b, y=labels[y], k=k + 1) + "\n" for k, ((a, b), y) in enumerate(zip(X, Y, strict=True))
    )


PLAIN = rows("{a},{b:.0f},{y}")


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", **choice):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        return read_points(tmp_path / "mine.csv", **choice)

    return read_text


SPELLINGS = {
    "no header": (PLAIN, "x₁ x₂"),
    "label first": (rows("{y},{a},{b}"), "x₁ x₂"),
    "quotes and CRLF": ('"a","b","c"\r\n' + rows('"{a}","{b}","{y}"\r'), "a b"),
    "pasted cells": ("a (cm)\tb\tc\n" + rows("{a}\t{b}\t{y}"), "a (cm) b"),
    "decimal commas": ("a;b;c\n" + rows("{a};{b};{y}").replace(".", ","), "a b"),
    "both marks, German": ("a;b;c\n" + rows("{a};{b:_.0f};{y}").replace(".", ",").replace("_", "."), "a b"),
    "money": ("a,b,c\n" + rows('{a},"${b:,.2f}",{y}'), "a b ($)"),
    "spaces": ("Exam 1   Exam 2   Passed\n" + rows("{a:9} {b:9}  {y}"), "Exam 1 Exam 2"),
    "spaces in a label": (rows("{a} {b} {y}", ("no way", "yes")), "x₁ x₂"),
    "savetxt": ("# a b c\n" + rows("{a:.18e} {b:.18e} {y}", (-1, 1)), "a b"),
    "R": ('"a" "b" "c"\n' + rows('"{k}" {a} {b} "{y}"'), "a b"),
    "pandas with no names": (",0,1,2\n" + rows("{k},{a},{b},{y}", (0, 1)), "0 1"),
    "years as names": ("2019,2020,group\n" + PLAIN, "2019 2020"),
    "an id and a date": ("UserID,day,a,b,c\n" + rows("77{k}1,2024-03-{k:02},{a},{b},{y}"), "a b"),
    "title, units and sum": ("Trees, spring, 2024\n\na,b,c\ncm,kg,\n" + PLAIN + "Total,9,\nBy me\n", "a (cm) b (kg)"),
    "a name on two lines": ('"a\n(cm)",b,c\n' + PLAIN, "a (cm) b"),
    "Markdown": ("| a | b | c |\n|---|---|---|\n" + rows("| {a} | {b} | {y} |"), "a b"),
    "labels as they are typed": (PLAIN.replace("yes", "Yes.", 1), "x₁ x₂"),
    "plus and minus": (rows("{a},{b},{y}", "+-"), "x₁ x₂"),
    "from 1": (rows("{a},{b},{y}", (1, 2.0)), "x₁ x₂"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_gives_the_same_points(read, spelling):
    text, names = SPELLINGS[spelling]
    points = read(text)
    assert (points.X.tolist(), points.y.tolist(), " ".join(points.columns)) == (X.tolist(), Y.tolist(), names)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [*((code, ("身高（厘米）", "收入")) for code in ("utf-8-sig", "utf-16", "gbk")), ("cp1252", ("Größe", "Durée"))],
)
def test_names_survive_the_encodings_that_excel_saves(read, encoding, names):
    assert read(",".join(names) + ",c\n" + PLAIN, encoding).columns == names


def test_a_number_that_could_be_read_two_ways_gets_a_note(read):
    points = read("a\tb\tc\n" + rows("{k}\t{b:,.0f}\t{y}"))
    assert points.notes == ["In “b”, 21,000 was read as 21000."]


def test_rows_with_an_empty_cell_are_left_out_and_counted_but_only_for_the_chosen_columns(read):
    text = "a,b,remark,kind\n,,,yes\n" + rows("{a},{b},,{y}") + "1,NA,odd,no\n1,2,odd,\n"
    points = read(text)
    assert points.X.tolist() == X.tolist()
    assert points.notes[0] == "3 rows with an empty cell were left out."


def test_columns_are_named_or_counted_from_0(read):
    text = "id,sex,a,b,bought\n" + "".join(f"{k},{'fm'[k // 5 % 2]},{line}\n" for k, line in enumerate(PLAIN.split()))
    assert read(text).notes == ["The inputs are “a” and “b”, and the label is “bought”."]
    assert read(text, columns=("B", 2)).X.tolist() == X[:, ::-1].tolist()
    assert read(text, label=1).classes == ("f", "m")
    for choice, cause in [
        ({"label": "age"}, "no column “age”.*0 id, 1 sex"),
        ({"columns": (2, 9)}, "no column “9”"),
        ({"columns": "ab"}, "two columns"),
        ({"columns": (2, 2)}, "three different"),
        ({"columns": (1, 2)}, "line 2 has “f” in “sex”"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(text, **choice)


REFUSALS = {
    "has 6 classes, which is too many": "".join(f"{k},{k * k},{'abcdef'[k % 6]}\n" for k in range(30)),
    "it is a measurement": rows("{b},{k},{a}"),
    "“price”, has 13 different numbers": "size,rooms,price\n" + rows("{b},{y},{a}", (2, 3)),
    "“b” is constant": "a,b,c\n" + rows("{a},5,{y}"),
    "same in every row": rows("{a},{b},1"),
    "too few rows: 2": "1,2,0\n3,4,1\n",
    "2 without an empty cell, and 3 with one": "1,2,0\n3,4,1\n5,,0\n6,,1\n,7,1\n",
    "fewer than three columns": rows("{a},{b}"),
    "line 1 has “1.x”": "1.x,3,no\n" + PLAIN,
    "line 25 has “inf”": PLAIN + "inf,3,no\n",
    "line 25 has 4 values": PLAIN + "1,5,3,no\n",
    "no table of points": "a,b,c\n",
    "limit of 20,000 points": "1,2,0\n3,4,1\n" * (MOST_POINTS // 2) + "5,6,0\n",
    "limit of 200 columns": ("1," * 300 + "0\n") * 5,
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(read, cause):
    with pytest.raises(InputError, match=f"^mine.csv: .*{cause}"):
        read(REFUSALS[cause])


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "y": Y[:, None] + 1},
        {"X": X.T, "Y": Y[None]},
        {"X": X, "y": np.eye(2)[Y]},
        {"Xval": X[::-1], "yval": 1 - Y, "X": X, "y": Y},
        {"x1": X[:, 0], "x2": X[:, 1], "y": Y},
        {"data": np.column_stack([X, Y])},
    ],
)
def test_arrays_in_mat_and_npz(tmp_path, arrays):
    savemat(tmp_path / "mine.mat", arrays)
    np.savez(tmp_path / "mine.npz", **arrays)
    for path in tmp_path.iterdir():
        points = read_points(path)
        assert (points.X.tolist(), points.y.tolist()) == (X.tolist(), Y.tolist())


def test_an_array_of_words_gives_the_classes_and_one_of_another_length_is_refused(tmp_path):
    np.savez(tmp_path / "words.npz", X=X, y=np.array(["cat", "狗"])[Y])
    assert read_points(tmp_path / "words.npz").classes == ("cat", "狗")
    np.savez(tmp_path / "short.npz", X=X, y=Y[1:])
    with pytest.raises(InputError, match=r"X \(24×2\), y \(23\)"):
        read_points(tmp_path / "short.npz")


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer])
def test_scikit_learns_tables_as_pandas_saves_them(read, load):
    bunch = load(as_frame=True)
    points = read(bunch.frame.to_csv())
    assert points.columns == tuple(bunch.feature_names[:2])
    assert (points.X.tolist(), points.y.tolist()) == (bunch.data.values[:, :2].tolist(), bunch.target.tolist())


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    ("load", "cause"), [(datasets.load_digits, "10 classes"), (datasets.load_diabetes, "measurement")]
)
def test_an_input_with_few_values_does_not_stand_in_for_an_unusable_label(read, load, cause, header):
    with pytest.raises(InputError, match=cause):
        read(load(as_frame=True).frame.to_csv(index=False, header=header))


def test_the_shipped_irises_are_scikit_learns():
    data, target = datasets.load_iris(return_X_y=True)
    assert np.hstack([iris(0, 1).X, iris(2, 3).X]).tolist() == data.tolist()
    assert iris(0, 1).y.tolist() == target.tolist()


def test_a_download_holds_no_formula_and_reads_back_the_same(read):
    points = read('=1+1,"@a, ""b""",类别\n' + rows("{a},{b},{y}", ("-1", "=cmd()")))
    text = points_csv(points).decode()
    assert text.splitlines()[:3] == ['\ufeff\'=1+1,"\'@a, ""b""",类别', "-3.25,21000.0,-1", "3.75,22250.0,'=cmd()"]
    assert read(text) == points


def test_reading_needs_numpy_alone(tmp_path):
    (tmp_path / "mine.csv").write_text(PLAIN)
    np.savez(tmp_path / "mine.npz", X=X, y=Y)
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['PIL', 'scipy', 'pandas', 'matplotlib']));"
        "import thetalab; print(*(len(thetalab.read_points(path).y) for path in sys.argv[1:]))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, *tmp_path.iterdir()], text=True).split() == ["24"] * 2
