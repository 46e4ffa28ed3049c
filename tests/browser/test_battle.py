import json

import pytest
from playwright.async_api import expect

from snakehall import read_replay
from snakehall.games.snake.hazards import Border
from tests.browser.screens import PATIENT, PHONE, PHONES, fits, photograph
from tests.in_process import until
from tests.processes import run_forked

pytestmark = pytest.mark.needs("chromium")
# Tells whether any pixel of the board has the colour of a hazard's stripes.
SHOWS_STRIPES = """() => {
    const canvas = document.getElementById("board");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).includes(0xff8c4a63);
}"""


async def test_hazards_are_drawn_through_a_reload_and_a_death_in_one_is_told(host, visit):
    server = await host(
        '[game]\nrules = "royale"\nrestart_pause_ms = 0\nbots = ["careful"]\nseed = 1'
    )
    page = await visit(server, "/play/main", "ana", **PHONE)
    server.tick()
    await expect(page.locator("#health")).to_have_text("100")
    assert not await page.evaluate(SHOWS_STRIPES)

    game = server.room().game
    game.hazards.place(Border(margins=(11, 0, 0, 0)))
    game.food.cells.clear()
    game.snakes[1].health = 15
    server.tick()
    await expect(page.locator("#next")).to_contain_text("You ran out of health in a hazard.")
    await page.wait_for_function(SHOWS_STRIPES)
    server.tick()
    await page.wait_for_function(f"() => !({SHOWS_STRIPES})()")

    game.hazards.place(Border(margins=(2, 0, 0, 3)))
    await page.reload()
    await expect(page.locator("#you")).to_be_visible()
    server.tick()
    await page.wait_for_function(SHOWS_STRIPES)
    await fits(page, "royale", "#board", sizes=[(1280, 720), (360, 740)])


async def test_a_game_with_no_food_shows_no_health(host, visit):
    # With this seed, ana does not start beside the wall that she is heading for.
    server = await host(
        '[game]\nrules = "constrictor"\nrestart_pause_ms = 0\nbots = ["careful"]\nseed = 1'
    )
    page = await visit(server, "/play/main", "ana")
    server.tick(3)
    await expect(page.locator("#length")).to_have_text("4")
    await expect(page.locator("#standings li")).to_have_count(2)
    await expect(page.locator("#hunger")).to_be_hidden()
    await expect(page.locator("#standings .health")).to_have_count(0)


async def test_health_hunger_and_the_wait_for_the_next_game(host, visit):
    server = await host(
        '[game]\nrules = "battle"\nrestart_pause_ms = 0\nbots = ["careful", "careful"]'
    )
    page = await visit(server, "/play/main", "Maximiliana-Theodora", **PHONE)
    server.tick()
    await expect(page.locator("#health")).to_have_text("100")
    await fits(page, "battle", "#health", "#you", "#board")
    server.room().game.snakes[2].health = 1
    server.tick()
    await expect(page.locator("#next")).to_have_text(
        "You went too long without food. You are in the next game."
    )
    await fits(page, "battle-out", "#next")
    await page.reload()
    await expect(page.locator("#you")).to_be_visible()
    server.tick()
    await expect(page.locator("#next")).to_contain_text("next game")


async def test_dropping_out_and_a_draw_are_told_and_the_next_game_has_no_old_news(host, visit):
    server = await host('[game]\nrules = "battle"\nrestart_pause_ms = 0')
    page = await visit(server, "/play/main", "ana", **PHONE)
    projector = await visit(server, "/watch/main")
    await until(lambda: len(server.gateway.connections) == 2)
    for name in "bo", "cy":
        await server.player(name)
    server.tick()
    await page.reload()
    await expect(page.locator("#you")).to_be_visible()
    await page.clock.install()  # so that no news goes by itself
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 0.2"))
    for snake in server.room().game.snakes.values():
        snake.health = 1
    server.room().game.food.cells.clear()
    server.tick()

    await expect(projector.locator("#news")).to_contain_text("ana left or lost the connection")
    await expect(page.locator("#next")).to_contain_text("A reload or a lost connection put you out")
    for screen in page, projector:
        await expect(screen.locator("#banner h1")).to_have_text("It's a draw")
        await photograph(screen, "draw")
    for size in PHONES:
        await fits(page, "dropped-out", "#news", "#next", "#banner", sizes=[size])
        news = await page.locator("#news").bounding_box()
        notice = await page.locator("#next").bounding_box()
        assert news["y"] + news["height"] <= notice["y"]

    server.tick()
    await expect(page.locator("#banner")).to_be_hidden()
    assert await page.locator("#news li").count() == 0


async def test_a_long_winners_name_leaves_a_small_phone_its_board(host, visit):
    server = await host('[game]\nrules = "battle"\nrestart_pause_ms = 0')
    page = await visit(server, "/play/main", "ana", **PHONE)
    await server.player("W" * 64)
    server.tick()
    server.room().game.snakes[0].health = 1
    server.room().game.food.cells.clear()
    server.tick()
    await expect(page.locator("#banner h1")).to_contain_text("W won!")
    for size in PHONES:
        await fits(page, "long-winner", "#banner", "#you", sizes=[size])
        banner = await page.locator("#banner").bounding_box()
        board = await page.locator("#board").bounding_box()
        button = await page.locator("#you").bounding_box()
        assert banner["height"] < board["height"] / 4
        assert min(button["width"], button["height"]) >= 44


async def test_a_replay_opens_at_a_tick_follows_a_snake_and_jumps_between_deaths(
    host, visit, tmp_path
):
    brains = "careful", "greedy", "random"
    flags = "--rules", "battle", "--seed", 1, "--games", 1, "--data", tmp_path, "--json"
    report = json.loads(run_forked("tournament", *brains, *flags, cwd=tmp_path).stdout)
    (replay_id,) = report["replays"]
    last_ticks = []
    for brain in brains:
        positions = list(read_replay(tmp_path / f"replays/{replay_id}.jsonl.gz", brain))
        last_ticks.append(positions[-1].tick)

    page = await visit(await host(), f"/replay/{replay_id}?tick=2&follow=greedy")
    await expect(page.locator("#tick")).to_have_text("Tick 2")
    await expect(page.locator("#standings .me")).to_contain_text("greedy⚙♥")
    await expect(page.locator("#deaths i")).to_have_count(2)
    await fits(page, "replay", "#next-death", "#follow", "#board", sizes=[(1280, 720), *PHONES])
    first, second, _ = sorted(last_ticks)
    for button, tick in ("next", first), ("next", second), ("previous", first):
        await page.click(f"#{button}-death")
        await expect(page.locator("#tick")).to_have_text(f"Tick {tick + 1}")


async def test_a_start_is_counted_down_and_a_reload_during_the_banner_shows_who_won(host, visit):
    server = await host(PATIENT + '[game]\nrules = "battle"')
    page = await visit(server, "/play/main", "ana", **PHONE)
    await server.player("bo")
    while not server.room().game.snakes:
        server.tick()
    await expect(page.locator("#get-ready")).to_contain_text("starts in")
    await photograph(page, "get-ready")
    server.room().game.snakes[1].health = 1
    server.room().game.food.cells.clear()
    while not server.room().seats.named("ana").crowns:
        server.tick()
    await server.saved()
    await expect(page.locator("#get-ready")).to_be_hidden()
    await page.reload()
    await expect(page.locator("#you")).to_be_visible()
    server.tick()
    await expect(page.locator("#banner h1")).to_have_text("♛ You win!")
    await expect(page.locator("#crowns")).to_have_text("1")
