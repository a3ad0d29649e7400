"""A teacher and students on one board."""

import pytest

from thetalab.engine import room
from thetalab.lessons.classroom import board


@pytest.fixture
def hall(tab, monkeypatch):
    monkeypatch.setattr(room, "ADDRESSES", ["http://127.0.0.1:1"])
    monkeypatch.setattr(board, "BOARD", board.Board())
    teacher = tab(f"/?lead={room.TEACHER_KEY}")
    return teacher, [tab("/?follow=1").send("class:recall") for _ in range(3)]


def fresh(page):
    return page.send("room", "any,200,200")


def test_only_the_secret_link_leads_and_the_secret_is_never_shown(tab, hall):
    teacher, (student, *_) = hall
    assert room.TEACHER_KEY not in teacher.send("class:invite", 1).html + teacher.link
    for pretender in (student, tab("/?lead=guess"), tab("/?lead=")):
        pretender.send("class:lead:ask").send("gate", "XOR")
        assert "Ask the class" not in pretender.text()
    assert (board.BOARD.question, board.BOARD.projection.address) == (None, "/")


def test_the_code_is_for_the_page_on_the_projector(hall):
    code = hall[0].send("gate", "XNOR").send("class:invite", 1).tree().find(".//img[@data-address]")
    assert code.get("data-address") == "http://127.0.0.1:1/?gate=XNOR&follow=1"


def test_a_student_follows_steps_away_and_comes_back_and_loses_nothing(tab, hall):
    teacher, _ = hall
    student = tab("/train?model=network&step=3").finish().open("/?theta=1,2,3")
    own = student.visitor.workspace.own_models["my-network"]
    teacher.send("gate", "NOR")
    assert student.send("class:follow", 1).status("Gate") == "NOR"
    teacher.open("/train?model=network&hidden=4&step=2")
    assert "400-4-10" in fresh(student).finish().text()
    teacher.open("/?gate=XOR")
    assert fresh(student).send("weight:0", 5).link.startswith("/?theta=")
    teacher.send("gate", "OR")
    assert fresh(student).status("Gate") != "OR"
    assert student.send("class:follow", 1).status("Gate") == "OR"
    assert [student.send("class:mine").link for _ in range(3)][1:] == ["/train?model=network&step=3", "/?theta=1,2,3"]
    assert student.visitor.workspace.own_models["my-network"].net.sizes == own.net.sizes


def test_opening_the_stages_of_framing_does_not_end_following(hall):
    teacher, (student, *_) = hall
    teacher.open("/predictor?input=draw").send("stroke", "60,40,190,40,110,210")
    assert "Stroke evened" in fresh(student).send("stages", 1).text("input")
    teacher.open("/?gate=NOR")
    assert fresh(student).status("Gate") == "NOR"


def test_a_guides_question_is_counted_once_for_each_visitor_and_shown_when_revealed(tab, hall):
    teacher, students = hall
    teacher.send("guide:recall").send("guide:open", "week4").send("guide:step", 5).send("class:lead:ask")
    for student, typed in zip(students, ["−10", "20", "<b>-10"], strict=True):
        assert fresh(student).status("Gate") == "?"
        student.send("class:type", typed)
    assert fresh(teacher).status("Answers") == "0 answers"
    for student in [*students, students[1]]:
        student.send("class:check")
    assert "Type a number" in students[2].text("notices")
    second_tab = tab("/").send("class:recall", students[0].tab.companions["class"].secret)
    second_tab.send("class:type", "-10").send("class:check")
    assert (fresh(teacher).status("Answers"), teacher.find("tally")) == ("2 answers", [])
    assert teacher.send("class:lead:reveal").status("Tally") == "−10 ✓ 1 20 1"
    assert "closed" in students[2].send("class:type", 1).send("class:check").text("notices")
    assert ["was right" in fresh(student).text() for student in students] == [True, False, False]


def test_everyones_line_is_on_one_plane_and_opens_on_the_projector(hall):
    teacher, students = hall
    teacher.open("/?target=0111&present=1").send("class:lead:ask")
    for student, bias in zip(students, (-10, -5, -30), strict=True):
        assert "Build it" not in fresh(student).text()
        student.send("weight:0", bias).send("weight:1", 20).send("weight:2", 20).send("class:check")
    teacher.send("class:lead:reveal")
    assert [line.get("class").split()[1] for line in teacher.find("their-line")] == ["pos", "pos", "neg"]
    assert "theta=-5,20,20" in teacher.send("class:lead:open", 1).link
    assert not teacher.find("results")


def test_drawings_reach_the_hall_only_after_the_teacher_and_the_misread_come_first(tab, hall):
    teacher, students = hall
    teacher.open("/predictor?input=draw&present=1").send("class:lead:ask")
    strokes = ["60,50,190,50,120,220", "128,40,126,210", "9,9,200,9"]
    for student, stroke in zip(students, strokes, strict=True):
        fresh(student).send("stroke", stroke).send("class:check")
    assert not teacher.send("class:lead:reveal").find("wall")
    private = tab(f"/?lead={room.TEACHER_KEY}").send("class:lead:view", 1)
    assert (len(private.find("wall")[0]), fresh(teacher).find("wall")) == (3, [])
    private.send("class:lead:hide", 2).send("class:lead:reveal")
    drawings = [path.get("d") for path in fresh(teacher).find("stroke-ink", teacher.find("wall")[0])]
    assert drawings == ["M128 40 126 210h0", "M60 50 190 50 120 220h0"]
    assert "128 40 126" not in fresh(students[0]).html


def test_a_student_who_works_alone_answers_about_the_teachers_gate_and_not_their_own(tab, hall):
    teacher, _ = hall
    student = tab("/").send("class:recall")
    teacher.send("gate", "NOR").send("class:lead:ask")
    assert teacher.send("reveal", 0).status("Gate") == "?"
    assert "Open the question" in fresh(student).text()
    assert student.send("class:question").link == "/?theta=10,-20,-20"
    for row in range(4):
        student.send(f"class:bit:{row}")
    student.send("class:check")
    teacher.send("class:lead:reveal")
    assert fresh(student).status("Teacher") == "✗ You said 0, 0, 0, 0. The answer: 1, 0, 0, 0."
    assert teacher.status("Tally") == "0 0 0 0 1 1 0 0 0 ✓ 0"
