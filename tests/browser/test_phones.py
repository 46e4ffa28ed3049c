import re

import pytest
from playwright.async_api import expect

from snakehall.games.snake.board import Heading
from tests.browser.screens import PHONE, PHONES, fits, swipe
from tests.in_process import until

pytestmark = pytest.mark.needs("chromium")
LONG = "Wolfeschlegelsteinhausenbergerdorff the Third of Many Long Names"


async def test_snake_fits_and_steers_on_every_phone(host, visit):
    server = await host('[rooms.arena]\nfirst_heading = "right"\nseed = 1')
    page = await visit(server, "/play/arena", **PHONE)
    await expect(page.locator("#summary")).to_be_visible()
    await page.fill("#name", "\u200b")
    await page.click("#join .primary")
    await expect(page.locator("#refusal")).to_contain_text("cannot be seen")
    await fits(page, "join", "#join", "#join .primary", "#refusal")
    await page.fill("#name", LONG)
    await page.click("#join .primary")
    await expect(page.locator("#you")).to_be_visible()
    server.tick(room="arena")
    await expect(page.locator("#board")).to_have_attribute("data-spotlight", "")
    await fits(page, "play", "#board", "#you", "#length", ".swipe")

    snake = server.room("arena").game.snakes[0]
    for width, height in PHONES:
        await page.set_viewport_size({"width": width, "height": height})
        snake.turns.clear()
        hint = await page.locator(".swipe").bounding_box()
        x = hint["x"] + 40
        y = hint["y"] + 5
        await swipe(page, (x, y), (x, y - 60))
        await until(lambda: snake.turns == [Heading.UP])

    await page.click("#you")
    await fits(page, "rename", "#rename", "#rename .primary", "#offer-move")
    await page.click("#offer-move")
    await expect(page.locator("#seat-qr")).not_to_have_js_property("naturalWidth", 0)
    await fits(page, "move", "#seat-qr", "#link", "#move .dismiss")
    await page.click("#move .dismiss")
    server.tick(40, "arena")
    await fits(page, "dead", "#respawn")


async def test_the_edge_points_to_food_that_is_off_the_screen(host, visit):
    server = await host("[game]\nfood_count = 0\nboard_width = 200\nboard_height = 200")
    page = await visit(server, "/play/main", "ana", **PHONE)
    game = server.room().game
    pointer = page.locator("#pointer")

    def put_food(*offsets):
        x, y = game.snakes[0].body[0]
        game.food.cells = {((x + 1 + dx) % 200, (y + dy) % 200): None for dx, dy in offsets}
        server.tick()

    for offset, radians in ((40, 0), "0"), ((0, -40), "-1.57"), ((150, 0), "3.14"):
        put_food((70, 70), offset)
        await expect(pointer).to_have_attribute("style", re.compile(rf"rotate\({radians}\d*rad"))
    await fits(page, "pointer", "#pointer")
    put_food((70, 70), (3, 2))
    await expect(pointer).to_be_hidden()


async def test_tic_tac_toe_fits_every_phone_with_long_names(host, visit):
    server = await host()
    rival = await server.player(LONG[::-1], "/ws/tictactoe")
    page = await visit(server, "/play/tictactoe", LONG, **PHONE)
    for theirs, mine in (0, 3), (1, 4), (2, None):
        await rival.send("click", cell=theirs)
        if mine:
            await page.locator(f"#grid .cell[aria-disabled=false]:nth-child({mine + 1})").tap()
            await rival.expect(
                "match",
                where=lambda match, cell=mine: match["board"][cell] == "o",
                past=["waiting"],
            )
    await fits(page, "tictactoe", "#grid", "#again", "#status", "#you")
