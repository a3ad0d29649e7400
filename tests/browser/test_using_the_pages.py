"""Each page, used with a real pointer and real keys."""

import re
from math import cos, pi, sin

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import thetalab
from scripts.harness import go, settled, spot


def status(page, name):
    return page.get_by_role("status", name=name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return settled(page)


def test_everything_follows_a_slider_while_it_is_held_and_the_link_follows_without_history(visit):
    page = visit("/")
    entries = page.evaluate("history.length")
    slider, before = page.get_by_role("slider", name="θ0"), [card.inner_html() for card in page.locator(".card").all()]
    page.mouse.move(*spot(slider, 0.22))
    page.mouse.down()
    page.mouse.move(*spot(slider, 0.4), steps=8)
    expect(status(page, "Gate")).to_have_text("OR")
    assert all(card.inner_html() != old for card, old in zip(page.locator(".card").all(), before, strict=True))
    page.mouse.up()
    expect(page).to_have_url(re.compile(rf"/\?theta={slider.input_value()},20,20$"))
    assert page.evaluate("history.length") == entries
    page.get_by_role("spinbutton").first.fill("30")
    expect(slider).to_have_value("30")
    expect(status(page, "Gate")).to_have_text("always 1")


def test_a_target_is_built_and_learned(visit):
    page = visit("/")
    page.get_by_role("table", name="Truth table").get_by_role("button").first.click()
    expect(page.get_by_text("One neuron cannot")).to_be_visible()
    expect(status(press(page, "Build it"), "Gate")).to_have_text("XNOR")
    press(page, "Neuron a₂")
    expect(page.get_by_role("slider", name="θ1")).to_have_value("-20")
    expect(status(press(page, "Learn it"), "Learning")).to_contain_text("solved it")
    page.get_by_role("switch", name="3-D").click()
    expect(page.locator(".plot canvas").first).to_be_visible(timeout=20_000)


def test_forward_links_a_matrix_entry_with_its_line(visit):
    page = visit("/forward?step=2")
    entry = page.get_by_role("textbox", name="Θ⁽¹⁾₂₃")
    entry.hover()
    expect(page.locator(".lab-tip")).to_have_text("Θ⁽¹⁾₂₃ = 1")
    expect(page.locator(".edge.lit")).to_have_attribute("data-link", "1,2,3")
    page.mouse.move(*spot(page.locator('.edge[data-link="1,1,1"]'), 0.3))
    expect(page.locator("input.lit")).to_have_count(1)
    entry.fill("")
    entry.press_sequentially("-2.5", delay=60)
    expect(status(page, "Selected unit")).to_contain_text("− 2.5·(−1)")
    entry.blur()
    page.keyboard.press("ArrowRight")
    expect(status(page, "Step")).to_contain_text("Activate")


def test_boundaries_plays_pauses_takes_a_point_and_stops_when_left(visit):
    page = visit("/boundaries")
    page.get_by_role("button", name="Play").click()
    expect(status(page, "Network accuracy")).to_have_text("100% held out", timeout=15_000)
    press(page, "Pause").locator(".area").first.click()
    expect(page).to_have_url(re.compile(r"\d+:point:0:0:1"))
    page.get_by_role("button", name="Play").click()
    go(page, "Gates").evaluate("window.sent = 0; addEventListener('sent', () => sent++)")
    page.wait_for_timeout(300)
    assert page.evaluate("sent") == 0
    expect(go(page, "Boundaries").get_by_role("button", name="Play")).to_be_visible()


def test_a_sample_is_clicked_inspected_and_taken_through_the_predictor(visit, digits):
    page = visit("/digits")
    buttons = page.get_by_role("button", name=re.compile(r"^Sample \d+, digit \d$"))
    expect(buttons).to_have_count(100)
    buttons.nth(12).click()
    settled(page).keyboard.press("ArrowDown")
    expect(buttons.nth(22)).to_be_focused()
    sample = int(buttons.nth(22).get_attribute("data-value"))
    page.mouse.move(*spot(page.locator(".sample .area"), 9.5 / 20, 7.5 / 20))
    expect(page.locator(".card.sample")).to_contain_text(f"x₁₅₀ = {digits.X[sample, 149]:z.2f}".replace("-", "−"))
    page.get_by_role("button", name="Ask the models").click()
    expect(page).to_have_url(re.compile(rf"/predictor\?open=&sample={sample}$"))
    later = np.flatnonzero(digits.held_out & (np.arange(5000) > sample))
    for i, step in zip(later, [lambda: press(page, "Next"), lambda: page.keyboard.press("ArrowRight")], strict=False):
        step()
        expect(page.get_by_role("heading", name=f"Sample {i}")).to_be_visible()
        for name in ("One-vs-all", "Network"):
            expect(status(page, f"{name} answer")).to_have_text(
                re.compile(f"^{thetalab.load_model(name.lower()).predict(digits.X[i])[0]}")
            )
    page.go_back()
    expect(page.get_by_role("heading", name=f"Sample {sample}")).to_be_visible()


def arc(x, y, across, down, start, end):
    return [(x + across * sin(2 * pi * t), y - down * cos(2 * pi * t)) for t in np.linspace(start, end, 16)]


STROKES = {
    0: [arc(0.5, 0.5, 0.32, 0.5, 0, -1)],
    1: [[(0.55, 0), (0.45, 1)]],
    3: [arc(0.45, 0.24, 0.3, 0.24, -0.17, 0.5) + arc(0.45, 0.74, 0.34, 0.26, 0, 0.68)],
    4: [[(0.25, 0), (0.15, 0.55), (0.85, 0.52)], [(0.7, 0), (0.66, 1)]],
    7: [[(0.15, 0.02), (0.85, 0), (0.45, 1)]],
}


def test_drawings_of_any_size_and_place_are_read_while_the_pointer_is_down(visit):
    page = visit("/predictor?input=draw")
    pad = page.get_by_label("Drawing pad")
    places = {0: (0.1, 0.1, 0.8), 1: (0.7, 0.05, 0.25), 3: (0.05, 0.55, 0.4), 4: (0.3, 0.2, 0.6), 7: (0.62, 0.62, 0.33)}
    for digit, (left, top, size) in places.items():
        expect(status(page, "Network answer")).to_have_text("Nothing is drawn")
        for stroke in STROKES[digit]:
            page.mouse.up()
            for k, (x, y) in enumerate(stroke):
                page.mouse.move(*spot(pad, left + size * x, top + size * y), steps=2)
                if k == 0:
                    page.mouse.down()
        expect(status(settled(page), "Network answer")).to_have_text(str(digit))  # The pointer has not lifted.
        expect(status(page, "Wide model")).to_contain_text(f"reads {digit}")
        page.mouse.up()
        press(page, "Clear")


def test_a_phone_draws_and_navigates_by_touch(visit):
    page = visit("/predictor?input=draw", width=390, height=844, has_touch=True, is_mobile=True)
    pad, touch = page.get_by_label("Drawing pad"), page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 0.2), *(("touchMove", d) for d in (0.4, 0.6, 0.8))]:
        x, y = spot(pad, 0.5, down)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(status(page, "Network answer")).to_have_text("1")
    page.locator(".pager summary").tap()
    page.get_by_role("button", name="Gates").tap()
    page.get_by_role("button", name="NOR", exact=True).tap()
    expect(status(page, "Gate")).to_have_text("NOR")


def test_a_picture_is_read_and_a_damaged_one_is_named_as_typed(visit, tmp_path):
    picture = Image.new("RGB", (900, 700), "ivory")
    ImageDraw.Draw(picture).line([(500 + 200 * x, 100 + 260 * y) for x, y in STROKES[3][0]], "navy", 9)
    picture.save(tmp_path / "three.jpg")
    page = visit("/predictor?input=picture")
    page.locator("input[type=file]").set_input_files(tmp_path / "three.jpg")
    expect(status(page, "Network answer")).to_have_text("3")
    name = "**[a](b)** <img src=x onerror=alert(1)> $x$.png"
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "image/png", "buffer": b"junk"})
    expect(page.get_by_role("alert")).to_contain_text(name)
    expect(status(page, "Network answer")).to_have_text("3")


def test_a_trained_model_reaches_the_predictor_of_its_visitor_only(visit):
    page = visit("/train?model=one-vs-all&examples=200")
    before = status(page, "Accuracy").inner_text()
    page.get_by_role("slider", name="λ").fill("2")
    expect(status(page, "Accuracy")).not_to_have_text(before, use_inner_text=True)
    held_out = status(settled(page), "Accuracy").locator("b").last.inner_text()
    page.get_by_role("button", name="Try it in the predictor").click()
    expect(status(page, "One-vs-all accuracy")).to_have_text(f"{held_out} held out")
    expect(go(go(page, "Gates"), "Predictor").get_by_label("Left model", exact=True)).to_have_value("my-one-vs-all")
    expect(visit("/predictor").get_by_label("Left model", exact=True)).not_to_contain_text("Your")


@pytest.mark.parametrize(
    ("files", "result"),
    [
        ("ex3weights.mat", "97.52%"),
        ("octave-text.mat", "95.16%"),
        ("one-file-each/*", "95.50%"),
        ("csv-with-bom/*", "94.88%"),
        ("other-data.txt", "5.52%"),
    ],
)
def test_real_weights_through_the_page(visit, samples, files, result):
    page = visit("/files")
    page.get_by_label("Choose or drop").set_input_files(sorted((samples / "weights").glob(files)))
    expect(status(page, "How the weights were read")).to_contain_text(result)
    page.get_by_label("Choose or drop").set_input_files(sorted((samples / "weights").glob("wrong-size/*")))
    expect(page.get_by_role("alert")).to_contain_text("401")
    expect(status(page, "How the weights were read")).to_contain_text(result)


def test_real_digits_through_the_page(visit, samples):
    page = visit("/files")
    page.get_by_label("Choose or drop").set_input_files(samples / "weights" / "ex3weights.mat")
    expect(status(page, "Accuracy of your weights")).to_contain_text("97.52%")
    for files, result in (("kaggle-header.csv", "92.4%"), ("label-first.csv", "98%"), ("uint8-rows/*", "97.46%")):
        page.get_by_label("Choose or drop").set_input_files(sorted((samples / "datasets").glob(files)))
        expect(status(page, "Accuracy of your weights")).to_have_text(f"{result} on your data", timeout=15_000)


def test_a_download_loads_again_and_a_figure_is_saved_as_it_looks(visit, tmp_path):
    page = visit("/files?model=one-vs-all")
    with page.expect_download() as download:
        page.get_by_role("button", name=".mat, for the exercise").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    page.get_by_label("Choose or drop").set_input_files(path)
    expect(status(page, "How the weights were read")).to_contain_text("column by column")

    card = go(page, "Gates").locator(".card.plane")
    card.screenshot(path=tmp_path / "screen.png")
    with page.expect_download() as download:
        card.get_by_role("button", name="Save figure").click()
    screen, saved = (
        np.asarray(Image.open(p).convert("RGB").resize((60, 45)), float)
        for p in (tmp_path / "screen.png", download.value.path())
    )
    assert np.abs(screen - saved).mean() < 4 < screen.std()


def test_presenting_by_keyboard_alone(visit):
    page = visit("/predictor?sample=1234")
    page.keyboard.press("?")
    expect(page.get_by_role("table", name="Keys")).to_contain_text("Page Down")
    page.keyboard.press("Escape")
    page.keyboard.press("p")
    for name in ("One-vs-all answer", "Network answer", "Label"):
        expect(status(page, name)).to_contain_text("?")
        page.keyboard.press("PageDown")
        expect(status(page, name)).to_contain_text("2")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"sample=2980&present=1$"))
    expect(status(page, "Label")).to_contain_text("?")


def test_a_clicker_and_a_decimal_comma_do_what_a_teacher_expects(visit):
    page = visit("/")
    page.get_by_role("slider", name="θ0").press("PageDown")
    page.get_by_label("Value of weight 1").clear()
    page.keyboard.type("7,5")
    expect(page).to_have_url(re.compile(r"theta=-30,7.5,20$"))

    go(page, "Boundaries").get_by_role("button", name="Spiral").click()
    settled(page).keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()

    go(page, "Predictor").get_by_role("button", name="Reports").click()
    expect(page.locator(".confusion").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("typed", "weight"), [("1/2", "0.5"), ("2500", "20"), ("1,000", "20"), ("-", "20"), ("−10", "-10")]
)
def test_a_typed_weight_counts_whole_or_not_at_all(visit, typed, weight):
    page = visit("/")
    box = page.get_by_label("Value of weight 1")
    box.select_text()
    page.keyboard.type(typed, delay=40)
    page.keyboard.press("Tab")
    expect(box).to_have_value(weight)
    assert bool(settled(page).get_by_role("alert").inner_text()) == (weight == "20")


def test_a_box_that_was_typed_in_does_not_become_another(visit):
    page = visit("/forward?step=0&present=1")
    page.get_by_label("x1 of example 1").fill("7")
    for _ in range(3):
        settled(page).keyboard.press("PageDown")
    assert [box.input_value() for box in settled(page).locator(".brackets input").all()[:4]] == ["−1", "3", "−1", "0.5"]


def test_the_worksheet_is_that_of_the_seed_just_typed(visit):
    page = visit("/files")
    with page.expect_download() as download:
        page.evaluate("""() => {
          const box = document.querySelector("[aria-label=Seed]");
          box.value = 42;
          box.dispatchEvent(new Event("input", { bubbles: true }));
          document.querySelector("[aria-label='Worksheet as PDF']").click();
        }""")
    assert download.value.suggested_filename == "worksheet-42.pdf"
    assert b"worksheet 42" in download.value.path().read_bytes()


def test_the_first_click_on_an_output_moves_no_output(visit):
    page = visit("/")
    outputs = page.get_by_role("button", name=re.compile("^Output for"))
    before = [spot(output, 0.5) for output in outputs.all()]
    outputs.nth(1).click()
    np.testing.assert_allclose([spot(output, 0.5) for output in settled(page) and outputs.all()], before, atol=4)


def test_an_enlarged_panel_is_live_and_a_cyrillic_keyboard_presents(visit):
    page = visit("/?row=0")
    small = page.locator(".plane .backing").bounding_box()["height"]
    page.locator(".card.plane").get_by_role("button", name="Enlarge").click()
    before = settled(page).locator(".boundary").get_attribute("d")
    assert page.locator(".plane .backing").bounding_box()["height"] > 1.3 * small
    page.get_by_role("slider", name="θ0").fill("-10")
    expect(page.locator(".boundary")).not_to_have_attribute("d", before)
    page.keyboard.press("Escape")
    expect(page.get_by_role("table", name="Truth table")).to_be_visible()
    page.locator("body").dispatch_event("keydown", {"key": "з", "code": "KeyP"})
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement")


def test_a_link_that_cannot_be_copied_is_shown(visit):
    page, offered = visit("/?gate=OR"), []
    page.evaluate("document.execCommand = () => false; Object.defineProperty(navigator, 'clipboard', {}); 0")
    page.on("dialog", lambda dialog: (offered.append(dialog.default_value), dialog.dismiss()))
    page.get_by_role("button", name="Copy link").click()
    assert offered == [page.url]


def test_the_start_of_descent_follows_a_drag(visit):
    page = visit("/backward")
    area = page.locator(".landscape .area")
    page.mouse.move(*spot(area, 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*spot(area, 0.25, 0.75), steps=4)
    expect(page).to_have_url(re.compile("start=-3,-4,-4&"))
