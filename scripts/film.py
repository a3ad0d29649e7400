"""Makes the README's screenshot and animation from the real app: python -m scripts.film"""

from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from scripts.harness import ROOT, chromium, go, new_page, serve, settled, spot

FOLDER = ROOT / "docs" / "images"
SIZE = (1024, 576)


class Camera:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int = 70) -> None:
        picture = Image.open(BytesIO(settled(self.page).screenshot())).convert("RGB")
        self.frames.append(picture.resize(SIZE, Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)


def gates(page: Page, camera: Camera) -> None:
    page.get_by_role("region", name="Welcome").get_by_role("button", name="Close").click()
    camera.shoot(900)
    x, y = spot(page.locator("[data-grab=slide] .knob"), 0.5)
    page.mouse.move(x, y)
    page.mouse.down()
    for shift in range(10, 111, 10):
        page.mouse.move(x - shift, y + shift)
        camera.shoot()
    page.mouse.up()
    camera.shoot(800)
    page.get_by_role("button", name="XNOR", exact=True).click()
    camera.shoot(1600)
    page.screenshot(path=FOLDER / "gates.png")


def spiral(page: Page, camera: Camera, url: str) -> None:
    for step in (0, 100, 160, 200, 240, 280, 320, 360, 400, 460, 540, 700):
        page.goto(f"{url}/boundaries?data=spiral&step={step}")
        camera.shoot(1400 if step == 700 else 170)


def drawing(page: Page, camera: Camera) -> None:
    go(page, "Predictor").get_by_role("button", name="Draw", exact=True).click()
    pad = settled(page).get_by_label("Drawing pad")
    turns = 2 * np.pi * np.r_[np.linspace(-0.17, 0.5, 18), np.linspace(0, 0.68, 18)]
    middles = np.repeat([0.32, 0.66], 18)
    for k, (turn, middle) in enumerate(zip(turns, middles, strict=True)):
        page.mouse.move(*spot(pad, 0.47 + 0.21 * np.sin(turn), middle - 0.17 * np.cos(turn)))
        if k == 0:
            page.mouse.down()
        elif k % 2:
            camera.shoot(90)
    page.mouse.up()
    camera.shoot(2200)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with chromium() as browser, serve() as server:
        page = new_page(browser)
        page.goto(server.url)
        camera = Camera(page)
        gates(page, camera)
        spiral(page, camera, server.url)
        drawing(page, camera)
    first, *rest = camera.frames
    first.save(FOLDER / "tour.webp", save_all=True, append_images=rest, duration=camera.durations, quality=75)


if __name__ == "__main__":
    main()
