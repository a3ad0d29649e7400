"""Asking the class, and what becomes of its answers."""

import csv
import io

from thetalab.lessons.classroom import board


def type_in(student, text):
    return student.send(student.look().find("typed")[0].get("data-send"), text)


def fill_table(student, bits):
    for row, bit in enumerate(bits):
        while (cell := student.look().find("guess")[row]).text != bit:
            student.send(cell.get("data-send"), row)
    return student


def test_a_guides_question_is_counted_once_for_each_visitor_and_shown_when_revealed(hall, teacher, students):
    teacher.press("Guide").send("guide:step", 5).press("Ask the class")
    for student, typed in zip(students, ["−10", "20", "<b>-10"], strict=True):
        assert type_in(student, typed).status("Gate") == "?"
    assert teacher.look().status("Answers") == "0 answers"
    for student in students:
        student.press("Send")
    students[1].press("Send again")
    assert "Type a number" in students[2].text("notices")
    type_in(hall.visit("/?follow=1", students[0].tab.companions["class"].secret), "-10").press("Send again")
    assert (teacher.look().status("Answers"), teacher.find("tally")) == ("2 answers", [])
    type_in(students[2], "1")
    assert teacher.press("Reveal the answers").status("Tally") == "−10 ✓ 1 20 1"
    assert "closed" in students[2].press("Send").text("notices")
    assert ["was right" in student.look().text() for student in students] == [True, False, False]


def test_a_reload_or_another_tab_finds_the_question_still_covered(hall, teacher, students):
    teacher.send("gate", "NAND").press("Ask the class")
    student = hall.reload(fill_table(students[0], "10"))
    assert (student.status("Gate"), [cell.text for cell in student.find("guess")]) == ("?", ["1", "0", "?", "?"])
    assert hall.visit("/?gate=NAND").status("Gate") == "?"
    assert hall.visit("/?gate=NOR").status("Gate") == "NOR"


def test_an_answer_that_is_held_up_does_not_count_for_the_next_question(teacher, students):
    teacher.send("gate", "NAND").press("Ask the class")
    send = fill_table(students[0], "1110").button("Send").get("data-send")
    teacher.press("End the question").send("gate", "OR").press("Ask the class")
    assert "That question is closed" in students[0].look().send(send).text("notices")
    assert teacher.look().status("Answers") == "0 answers"


def test_a_change_after_sending_is_plainly_not_sent(teacher, students):
    teacher.press("Ask the class")
    student = fill_table(students[0], "0001").press("Send")
    assert student.status("Your answer") == "Sent"
    assert fill_table(student, "1001").status("Your answer") == "This change is not sent"
    assert student.press("Send again").status("Your answer") == "Sent"
    teacher.press("End the question").open("/?target=0111").press("Ask the class")
    assert student.look().press("Send").send("weight:0", 3).status("Your answer") == "This change is not sent"


def test_the_clicker_closes_reveals_and_moves_on(teacher, students):
    teacher.open("/?guide=week4&at=6&present=1").press("Ask the class")
    students[0].look().press("Near 1").press("Send")
    assert "is answering" in teacher.press("Near 0").text("notices")
    students[1].look().press("Near 0")
    assert teacher.send("clicker", "next").status("Tally") == "Near 0 ✓ 0 Near 0.5 0 Near 1 1"
    assert teacher.status("Feedback").startswith("The answer: Near 0.")
    assert "closed" in students[1].press("Send").text("notices")
    assert "at=7" in teacher.send("clicker", "next").link
    assert not teacher.find("tally")
    teacher.press("Ask the class").press("Reveal the answers").press("Next step of the guide")
    assert not teacher.find("tally")


def test_everyones_line_is_on_one_plane_and_opens_on_the_projector(teacher, students):
    teacher.open("/?target=0111&present=1").press("Ask the class")
    for student, bias in zip(students, (-10, -5, -30), strict=True):
        assert "set the weights yourself" in student.look().press("Leave the challenge").text("notices")
        student.send("weight:0", bias).send("weight:1", 20).send("weight:2", 20).press("Send")
    teacher.press("Reveal the answers")
    assert [line.get("class").split()[1] for line in teacher.find("their-line")] == ["pos", "pos", "neg"]
    assert "theta=-5,20,20" in teacher.send(f"lead:open:{board.BOARD.poll.id}", 1).link
    assert not teacher.find("results")


def test_drawings_reach_the_hall_only_after_the_teacher_and_the_misread_come_first(hall, teacher, students):
    teacher.open("/predictor?input=draw&present=1").press("Ask the class")
    strokes = ["60,50,190,50,120,220", "128,40,126,210", "9,9,200,9"]
    assert "Draw a digit first" in students[0].look().press("Send").text("notices")
    for student, stroke in zip(students, strokes, strict=True):
        student.look().send("stroke", stroke).press("Send")
    assert not teacher.send("clicker", "next").send("lead:reveal", board.BOARD.poll.id).find("wall")
    private = hall.teacher().press("Preview the drawings")
    assert (len(private.find("wall")[0]), teacher.look().find("wall")) == (3, [])
    hall.reload(private.press("Hide drawing 3")).press("Reveal the answers")
    drawings = [path.get("d") for path in teacher.look().find("stroke-ink", teacher.find("wall")[0])]
    assert drawings == ["M128 40 126 210h0", "M60 50 190 50 120 220h0"]
    assert not teacher.find("put-away")
    assert "128 40 126" not in students[0].look().html


def test_a_student_who_works_alone_answers_about_the_teachers_gate_and_not_their_own(hall, teacher):
    student = hall.visit("/")
    teacher.send("gate", "NOR").press("Ask the class")
    assert teacher.send("reveal", 0).status("Gate") == "?"
    assert student.look().press("Open the question").link == "/?theta=10,-20,-20&asked=1"
    fill_table(student, "0000").press("Send")
    teacher.press("Reveal the answers")
    assert student.look().status("Teacher") == "✗ You said 0, 0, 0, 0. The answer: 1, 0, 0, 0."
    assert teacher.status("Tally") == "0, 0, 0, 0 1 1, 0, 0, 0 ✓ 0"


def rows_of(page):
    return [[page.words(cell) for cell in row][:3] for row in page.find("review-rows")[0].iter("tr")][1:]


def test_results_are_kept_worst_first_and_can_be_shown_again(teacher, students):
    teacher.press("Guide")
    for at, answers in [(5, ["-10", "-10", "20"]), (14, ["9", "12", "9"])]:
        teacher.send("guide:step", at).press("Ask the class")
        for student, typed in zip(students, answers, strict=True):
            type_in(student, typed).press("Send")
        teacher.press("End the question")
    assert rows_of(teacher.go("digits").press("Results")) == [
        ["14. Weights in a matrix In class", "1 of 3 (33%)", "9 × 2"],
        ["5. A neuron adds In class", "2 of 3 (67%)", "20 × 1"],
    ]
    table = list(csv.reader(io.StringIO(teacher.tab.companions["review"].download("results.csv").decode("utf-8-sig"))))
    assert table[1] == ["14. Weights in a matrix", "From one neuron to digits", "In class", "3", "1", "9", "2"]
    assert teacher.press("Show it again").status("Tally") == "9 2 12 ✓ 1"
    assert "at=14" in teacher.link
    assert students[0].look().link.startswith("/forward")
    assert "no answers yet" in students[0].send("review:open", 1).text()


def handed_in(tab, *answers):
    page = tab("/?guide=week4&at=5").send("guide:recall")
    for typed in answers:
        page.send("guide:type", typed).press("Check")
    return "http://localhost:8501" + page.send("guide:step", 26).button("Copy a link for your teacher").get(
        "data-address"
    )


def test_summaries_from_home_give_the_same_table(tab):
    links = [handed_in(tab, *answers) for answers in (["-10"], ["-10"], ["-2.5", "3", "-10"], ["-2,5"])]
    pasted = f"Mine: {links[0]}.\n{links[1]}{links[2]} {links[3]} {links[3]} {links[0][:-9]}"
    page = tab("/").send("review:open", 1).send("review:paste", pasted)
    assert rows_of(page) == [["5. A neuron adds At home", "2 of 4 (50%)", "−2.5 × 2"]]
    assert page.text("notices").startswith("1 link is not counted")
    assert page.press("Show it again").link == "/?row=2&guide=week4&at=5"
    assert rows_of(tab(links[0].removeprefix("http://localhost:8501"))) == [
        ["5. A neuron adds At home", "1 of 1 (100%)", ""]
    ]


def test_a_title_stays_text_in_a_spreadsheet(teacher, students, tmp_path):
    text = 'format = 1\ntitle = "@x"\n[[step]]\nlink = "/"\nsay = "?"\ncheck = "choice"\n'
    text += 'options = [{text = "=1+1"}, {text = "b", right = true}]'
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    teacher.go("files").upload("guide", tmp_path / "mine.toml").press("Ask the class")
    students[0].look().press("=1+1").press("Send")
    table = teacher.press("End the question").tab.companions["review"].download("results.csv").decode()
    assert ",'@x," in table and ",'=1+1," in table
