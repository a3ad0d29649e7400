"""Both guides as a student and as a teacher, and a class of three."""

import re
import time

import pytest
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import press, settled, spot
from tests.browser.screens import LAPTOP, LOWEST, PHONE, PROJECTORS, THOROUGH, faults_at, thorough
from thetalab.lessons.guide import library
from thetalab.lessons.questions import Choice, Number
from thetalab.lessons.questions.prediction import Prediction

SIZES = [*PROJECTORS, PHONE] if THOROUGH else [LOWEST, PHONE]
# What must be in sight of each panel that a step points at.
CORE = {"step": ".product", "scores": ".stats, .rival", "input": ".pad, img", "weights": "input", "network": ".figure"}


def answer(strip, question, text):
    if isinstance(question, Choice):
        return press(strip, question.options[int(text)].text)
    if isinstance(question, Number):
        strip.get_by_label("Your answer").fill(text)
    for cell, bit in zip(strip.page.locator(".truth .guess").all(), text, strict=False):
        while settled(strip.page) and cell.inner_text() != bit:
            cell.click()
    return press(strip, "Check")


def wrong_answer(question):
    return {"choice": str(int(question.right_answer == "0")), "number": "123.4", "table": "1111"}[question.check]


def finish(page, name, sizes):
    """With a wrong answer first. It gives what is wrong with the look of each step at these sizes."""
    guide, faults = library.for_everyone()[name], []
    strip = page.get_by_role("region", name="Guide")
    feedback = strip.get_by_role("status", name="Feedback")
    for number, step in enumerate(guide.steps, 1):
        expect(strip).to_contain_text(step.say)
        question, predicts = step.question, isinstance(step.question, Prediction)
        if question:
            answer(strip, question, wrong_answer(question)) if predicts else press(strip, "Check")
            expect(feedback.locator(".neg")).not_to_be_empty()
            press(strip, "Hint")
            expect(feedback).to_contain_text(step.hint)
        first = step.point[:2] if step.page == "gates" else step.point  # A phone has room for two of those.
        cores = [f".pointed.{panel} {part}" for panel in first for part in CORE.get(panel, "").split(", ")]
        together = ", ".join([".guide", *(core for core in cores if page.locator(core).count())])
        faults += [(number, *fault) for size in sizes for fault in faults_at(page, size, together)]
        if predicts:
            answer(strip, question, question.right_answer)
        elif question:
            press(strip, "Show the solution")
        settled(page)  # A solution may have to be trained.
        expect(feedback).to_contain_text(step.then)
        press(strip, "Continue")
        settled(page)
    expect(strip.get_by_role("status", name="Summary")).to_contain_text(guide.steps[0].title)
    return faults


@pytest.mark.parametrize("name", library.SHIPPED)
def test_a_student_finishes_with_a_wrong_answer_first_on_every_screen(visit, name):
    faults = finish(visit(f"/?guide={name}"), name, SIZES)
    assert not faults, "\n".join(map(str, faults))


def test_on_the_site_a_student_finishes_with_the_network_cut(visit, site_folder):
    with harness.serve_site(site_folder) as site:
        page = harness.kept_for_offline(visit("/", on=site))  # They have seen Gates alone.
    page.context.set_offline(True)
    harness.go(page, "Digits")
    page.goto(f"{site.url}/?guide=week4")
    finish(settled(page), "week4", [])


@pytest.mark.parametrize("name", library.SHIPPED)
def test_page_down_alone_finishes_it(visit, name):
    page, steps = visit(f"/?guide={name}&present=1"), library.for_everyone()[name].steps
    strip = page.get_by_role("region", name="Guide")
    for words in [text for step in steps for text in (step.say, step.then) if text]:
        expect(strip).to_contain_text(words)
        page.keyboard.press("PageDown")
    expect(strip).to_contain_text("That was the last step")
    page.keyboard.press("PageUp")
    expect(strip).to_contain_text(steps[-1].then)


def test_progress_outlives_the_server(visit):
    with harness.serve() as first:
        page = visit("/?guide=week4&at=8", on=first)
        page.get_by_role("slider", name="θ0").fill("-12")
        press(page, "Continue")
        expect(page).to_have_url(re.compile("at=9"))
    with harness.serve(port=int(first.url.rsplit(":", 1)[1])):
        page.goto(first.url + "/digits")
        press(settled(page), "Guide")
        expect(page.get_by_role("region", name="Guide")).to_contain_text("These weights are negative")


@pytest.mark.parametrize("name", library.SHIPPED)
def test_every_step_fits_in_chinese(visit, name):
    page, faults = visit(f"/?guide={name}&lang=zh"), []
    for number in range(1, len(library.for_everyone()[name].steps) + 1):
        faults += [(number, *fault) for size in SIZES for fault in faults_at(page, size, ".guide")]
        page.locator("[data-send='guide:move'][aria-label=导学的下一步]").dispatch_event("click")
    assert "这是最后一步" in settled(page).locator(".guide").inner_text()
    assert not faults


def teachers_key(hall):
    while not (key := re.search(r"lead=[\w-]+", hall.log.read_text())):  # It is printed once the pages are warm.
        assert hall.process.poll() is None
        time.sleep(0.1)
    return key[0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_teachers_tools_fit(visit, language):
    with harness.serve(harness.CLASSROOM) as hall:
        page, faults = visit(f"/?guide=week4&at=5&lang={language}&{teachers_key(hall)}", on=hall), []
        for _ in ("alone", "presenting"):
            faults += [fault for size in [(1440, 900), *SIZES] for fault in faults_at(page, size)]
            page.keyboard.press("p")
        assert not faults


def test_a_teacher_and_three_students(visit):
    with harness.serve(harness.CLASSROOM) as hall:
        teacher = visit("/?" + teachers_key(hall), on=hall)
        expect(teacher).to_have_url(hall.url + "/")
        students = [visit("/?follow=1", on=hall, width=390, height=664) for _ in range(3)]
        sockets = []
        students[2].route_web_socket(
            "**/channel/*", lambda socket: sockets.extend([socket, socket.connect_to_server()])
        )
        students[2].reload()
        press(teacher, "NOR")
        for student in students:
            expect(student.get_by_role("status", name="Gate")).to_have_text("NOR")
            expect(student.get_by_role("button", name="Ask the class")).to_have_count(0)

        press(harness.go(teacher.reload() and settled(teacher), "Predictor"), "Draw")
        press(teacher, "Ask the class")
        for student, across in zip(students, (0.2, 0.5, 0.8), strict=True):
            expect(student.get_by_role("region", name="Class")).to_contain_text("Draw a 7")
            student.mouse.click(*spot(student.get_by_label("Drawing pad"), across))
            expect(student).to_have_url(re.compile("ink="))
        ink = students[2].url.partition("ink=")[2]
        count = teacher.get_by_role("status", name="Answers")
        expect(count).to_have_text("0 answers")
        press(students[0], "Send")
        expect(count).to_have_text("1 answer")
        press(students[0].reload() and students[0], "Send again")
        for socket in list(sockets):
            socket.close()
        press(students[2], "Send")
        expect(count).to_have_text("2 answers")

        press(teacher, "Preview the drawings")
        expect(teacher.get_by_role("group", name="Drawings").locator("figure")).to_have_count(2)
        press(teacher, "Hide drawing 1")
        press(teacher, "Reveal the answers")
        expect(teacher.get_by_role("group", name="Drawings").locator("figure")).to_have_count(1)
        expect(students[1].locator(".wall")).to_have_count(0)
        press(teacher, "Drawing 2")
        expect(teacher).to_have_url(re.compile(re.escape(ink.partition("&")[0])))
        expect(students[1].get_by_role("switch", name="Follow the teacher")).to_be_checked()
        assert "Traceback" not in hall.log.read_text()


def test_a_picture_can_be_pasted(visit):
    page = visit("/predictor")
    page.evaluate("""async () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 300, height: 300 });
      const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 12 });
      pen.stroke(new Path2D("M80 60H220L130 250"));
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([await new Promise((done) => canvas.toBlob(done))], "image.png"));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }""")
    expect(page.get_by_role("status", name="Network answer")).to_have_text("7")


def double_click(within, name):
    """As a person does it: the page has changed under the pointer by the time of the second click."""
    button = within.get_by_role("button", name=name, exact=True)
    mouse = button.page.mouse
    mouse.click(*spot(button, 0.8))
    settled(button.page)
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    settled(button.page)


def test_a_double_click_on_continue_goes_one_step(visit):
    page = visit("/?guide=week4&at=13")
    double_click(page, "Continue")
    expect(page).to_have_url(re.compile("at=14$"))
    page = visit("/?row=2&guide=week4&at=5&answered=1")
    double_click(page, "Continue")
    expect(page).to_have_url(re.compile("at=6$"))
    expect(page.get_by_role("status", name="Feedback")).to_have_text("")


def test_a_double_click_neither_ends_a_question_nor_reveals_drawings(visit):
    with harness.serve(harness.CLASSROOM) as hall:
        teacher = visit("/predictor?input=draw&" + teachers_key(hall), on=hall)
        double_click(teacher, "Ask the class")
        for across in (0.3, 0.7):
            student = visit("/?follow=1", on=hall)
            student.mouse.click(*spot(student.get_by_label("Drawing pad"), across))
            press(settled(student), "Send")
            expect(student.get_by_role("status", name="Your answer")).to_have_text("Sent")
        double_click(teacher, "Preview the drawings")
        press(teacher, "Hide drawing 1")
        expect(teacher.locator(".wall .drawing").first).to_have_css("opacity", "0.15")
        press(settled(teacher.reload() and teacher), "Reveal the answers")
        expect(teacher.locator(".wall figure")).to_have_count(1)
        expect(teacher.locator(".wall .drawing")).to_have_css("opacity", "1")


def test_the_class_goes_on_after_a_restart_and_a_phone_keeps_its_layout(visit):
    with harness.serve(harness.CLASSROOM) as hall:
        teacher = visit("/?guide=week4&present=1&" + teachers_key(hall), on=hall)
        student = visit("/?follow=1", on=hall, width=390, height=664)
        assert student.locator(".one-vs-all .stacked").bounding_box()["width"] > 150
        press(teacher, "Ask the class")
        expect(student.get_by_role("button", name="Send")).to_be_visible()
    with harness.serve(harness.CLASSROOM, port=int(hall.url.rsplit(":", 1)[1])):
        for page in (teacher, student):
            page.wait_for_selector(".lab:not(.offline)", timeout=30_000)
        press(student, "Most")
        press(student, "Send")
        expect(teacher.get_by_role("status", name="Answers")).to_have_text("1 answer")
        for _ in ("reveal", "move on"):
            settled(teacher).keyboard.press("PageDown")
        expect(student.get_by_role("status", name="Teacher")).to_contain_text("polynomial degree")


def test_a_click_in_an_older_tab_keeps_what_was_done_in_another(visit, server):
    older = visit("/?guide=week4&at=1")
    newer = older.context.new_page()
    newer.goto(server.url + "/?guide=week4&at=6")
    press(settled(newer), "Near 0")
    expect(newer.get_by_role("status", name="Feedback")).to_contain_text("Right")
    press(older, "About half")
    both = """['Then the sigmoid', 'A straight line'].every((title) =>
      JSON.parse(localStorage['thetalab-guides']).guides.week4.results[title] === 'right')"""
    older.wait_for_function(both)


def drag(page, slider, value):
    low, high, now = (float(slider.get_attribute(name)) for name in ("min", "max", "value"))
    slider.scroll_into_view_if_needed()
    thumb = 20 / slider.bounding_box()["width"]
    page.mouse.move(*spot(slider, thumb / 2 + (1 - thumb) * (now - low) / (high - low)))
    page.mouse.down()
    page.mouse.move(*spot(slider, thumb / 2 + (1 - thumb) * (value - low) / (high - low)), steps=12)
    page.mouse.up()
    settled(page)


def write(page, *strokes):
    pad = page.get_by_label("Drawing pad")
    for first, *rest in strokes:
        page.mouse.move(*spot(pad, first[0] / 256, first[1] / 256))
        page.mouse.down()
        for x, y in rest:
            page.mouse.move(*spot(pad, x / 256, y / 256), steps=8)
        page.mouse.up()
    settled(page)


def test_a_sweep_through_the_answer_and_a_stroke_through_a_seven_are_not_right(visit):
    page = visit("/?guide=week4&at=8")
    drag(page, page.get_by_role("slider", name="θ0"), 19.5)
    expect(page.get_by_role("status", name="Gate")).to_have_text("always 1")
    expect(page.get_by_role("button", name="Check")).to_be_visible()
    page = visit("/?guide=week4&at=21")
    write(page, [(60, 50), (190, 50), (70, 210), (200, 210)])
    expect(page.get_by_role("button", name="Check")).to_be_visible()


@pytest.mark.parametrize("size", [pytest.param(LAPTOP, marks=thorough), PHONE])
def test_a_newcomer_finishes_the_first_guide_with_real_drags_and_strokes(visit, size):
    page = visit("/", width=size[0], height=size[1])

    def slide(name, value):
        drag(page, page.get_by_role("slider", name=name, exact=True), value)

    def type_bias():
        page.get_by_label("Θ⁽²⁾₁₀", exact=True).fill("-5")
        page.keyboard.press("Enter")

    tasks = {
        2: lambda: slide("Polynomial degree", 2),
        4: lambda: press(page, "Play"),
        8: lambda: slide("θ0", -10),
        10: lambda: [slide(f"θ{i}", value) for i, value in enumerate((-10, 0, 20))],
        12: lambda: slide("θ0", -10),
        16: type_bias,
        18: lambda: page.mouse.click(*spot(page.locator(".card.sample .area"), 0.78, 0.38)),
        21: lambda: write(page, [(60, 50), (190, 50), (120, 220)]),
        22: lambda: write(page, [(95, 45), (170, 45), (115, 220)], [(78, 146), (138, 146)]),
        24: lambda: slide("Training examples", 8),
        25: lambda: slide("Size of the change", 0.15),
    }
    press(page, "Guide")
    strip = page.get_by_role("region", name="Guide")
    for number, step in enumerate(library.for_everyone()["week4"].steps, 1):
        expect(strip).to_contain_text(step.say)
        settled(page)
        if number in tasks:
            tasks[number]()
        elif step.question:
            answer(strip, step.question, step.question.right_answer)
        if step.question:
            expect(strip.get_by_role("status", name="Feedback")).to_contain_text("✓ Right", timeout=60_000)
        press(strip, "Continue")
    expect(strip).to_contain_text("You answered every question right the first time")
