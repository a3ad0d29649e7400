"""Who leads, which window is the projector, and what a follower sees and keeps."""

import numpy as np

import thetalab
from thetalab.engine import passes, room
from thetalab.lessons.classroom import board


def test_only_the_secret_link_leads_and_the_secret_is_never_shown_or_stored(hall, teacher, students):
    assert room.TEACHER_KEY not in teacher.press("Join").html + teacher.link
    for pretender in (students[0], hall.visit("/?lead=guess"), hall.visit("/?lead=")):
        pretender.send("lead:ask").send("lead:project").send("gate", "XOR")
        assert "Ask the class" not in pretender.text()
    assert (board.BOARD.poll, board.BOARD.projection.address) == (None, "/")
    stored = "".join(path.name + path.read_text() for path in passes.FOLDER.iterdir())
    assert "projector" in stored
    assert room.TEACHER_KEY not in stored and teacher.tab.tokens[0] not in stored


def test_the_code_is_for_the_page_on_the_projector(teacher):
    code = teacher.send("gate", "XNOR").press("Join").tree().find(".//img[@data-address]")
    assert code.get("data-address") == "http://127.0.0.1:1/?gate=XNOR&follow=1"


def test_a_student_follows_steps_away_and_comes_back_and_loses_nothing(hall, teacher):
    student = hall.visit("/train?model=network&step=3").finish().open("/?theta=1,2,3")
    own = student.visitor.workspace.own_models["my-network"]
    teacher.send("gate", "NOR")
    assert student.send("class:follow", 1).status("Gate") == "NOR"
    teacher.open("/train?model=network&hidden=4&step=2")
    assert "400-4-10" in student.look().finish().text()
    teacher.open("/?gate=XOR")
    assert student.look().send("weight:0", 5).link.startswith("/?theta=")
    teacher.send("gate", "OR")
    assert student.look().status("Gate") != "OR"
    assert student.send("class:follow", 1).status("Gate") == "OR"
    assert [student.press("My work").link for _ in range(3)][1:] == ["/train?model=network&step=3", "/?theta=1,2,3"]
    assert student.visitor.workspace.own_models["my-network"] is own


def test_my_work_is_all_there_after_many_steps_away(students):
    student = students[0]
    for bias in range(12):
        student.send("weight:0", bias).send("class:follow", 1)
    assert {student.press("My work").link for _ in range(12)} == {f"/?theta={bias},20,20" for bias in range(12)}


def test_a_way_of_looking_does_not_end_following(teacher, students):
    teacher.open("/predictor?input=draw").send("stroke", "60,40,190,40,110,210")
    assert "Stroke evened" in students[0].look().send("stages", 1).text("input")
    teacher.open("/digits")
    students[0].look()
    teacher.open("/?gate=NOR")
    student = students[0].look().send("glance:image", "0.5,0.5", page="digits")
    assert (student.status("Gate"), student.text("notices")) == ("NOR", "")


def test_a_second_window_is_the_projector_only_when_it_is_told_to_be(hall, teacher, students):
    teacher.send("gate", "NAND")
    second = hall.teacher()
    assert second.status("Gate") == "NAND"
    second.open("/digits")
    teacher.press("Ask the class")
    second.look()
    teacher.press("Reveal the answers")
    second.look()
    assert students[0].look().status("Gate") == "NAND"
    second.press("End the question").press("Make this window the projector")
    teacher.send("gate", "OR")
    assert students[0].look().link == "/digits?follow=1"


def test_the_teachers_own_model_gives_one_quiet_line(teacher, students, tmp_path, digits):
    thetalab.write_weights(thetalab.load_model("wide"), tmp_path / "mine.npz")
    np.savez(tmp_path / "set.npz", X=digits.X[::50], y=digits.y[::50])
    student = students[0].go("files").upload("weights", tmp_path / "mine.npz").upload("digits", tmp_path / "set.npz")
    teacher.go("files").upload("weights", tmp_path / "mine.npz").send("predict")
    student.send("class:follow", 1)
    assert (student.text("notices"), student.status("Network accuracy")) == ("", "94.4% held out")
    assert "a file of her own" in student.status("Teacher")
    teacher.open("/digits?sample=1234")
    assert (student.look().status("Teacher"), student.lesson.chosen) == ("", 1234)
    assert "of 100 digits" in student.send("class:follow", 0).text()


def test_the_strip_goes_when_the_teacher_has_left_and_comes_back_with_her(hall, teacher, students):
    hall.leave(teacher)
    assert students[0].look().find("class-bar")  # It may be a reload.
    board.BOARD.notice_teacher()
    assert not students[0].look().find("class-bar")
    assert students[0].find("hint")
    hall.reload(teacher).send("gate", "OR")
    assert students[0].look().status("Gate") == "OR"


def test_after_a_restart_she_leads_from_her_page_and_the_question_is_asked_again(hall, teacher, students):
    second = hall.teacher("/digits")
    teacher.send("gate", "NAND").press("Ask the class")
    students[0].look()
    hall.restart()
    student = hall.reconnect(students[0])
    assert student.status("Gate") == "?"
    new_window, second, teacher = hall.teacher(), hall.reconnect(second), hall.reconnect(teacher)
    assert (teacher.status("Gate"), teacher.status("Answers")) == ("?", "0 answers")
    assert all("Make this window the projector" in other.look().text() for other in (new_window, second))
    assert student.look().button("Send") is not None
    teacher.press("End the question").send("gate", "OR")
    assert student.look().status("Gate") == "OR"
    assert not hall.reconnect(students[1]).tab.leads


def test_a_pass_runs_out(hall, teacher, monkeypatch):
    hall.restart()
    monkeypatch.setattr(room, "PATIENCE", 0)
    assert not hall.reconnect(teacher).tab.leads


def test_her_guide_is_the_classs_too(hall, teacher, tmp_path):
    (tmp_path / "mine.toml").write_text('format = 1\ntitle = "Mine"\n[[step]]\nlink = "/"\nsay = "Look here."', "utf-8")
    hall.visit("/files").upload("guide", tmp_path / "mine.toml")
    assert "no guide" in hall.visit("/?guide=mine").text("notices")
    teacher.go("files").upload("guide", tmp_path / "mine.toml")
    assert "Look here." in hall.visit("/?guide=mine").text()


def test_followers_see_the_teachers_points_but_nothing_of_the_file(hall, teacher, students, tmp_path):
    (tmp_path / "mine.csv").write_text("age,pay,kind\n" + "".join(f"{k},{k * k},{k % 2}\n" for k in range(30)))
    teacher.go("boundaries").upload("points", tmp_path / "mine.csv")
    assert students[0].look().markup("points-0") == teacher.markup("points-0")
    assert "pay" in students[0].text("plane-0")
    assert "mine.csv" in teacher.text() and "mine.csv" not in students[0].text()
