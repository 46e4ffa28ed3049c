import json
import random
import ssl

import msgspec
import pytest
import trustme
from playwright.async_api import expect

from snakehall.games.snake.board import HEADINGS, Heading
from snakehall.replays import deltas
from snakehall.rooms.snake.messages import Respawn, Turn
from tests.browser.screens import swipe
from tests.in_process import start_server, until
from tests.rooms.table import Table

pytestmark = pytest.mark.needs("chromium")


async def test_join_steer_die_and_respawn(host, visit):
    server = await host('[rooms.arena]\nfirst_heading = "right"')
    page = await visit(server, "/", reduced_motion="no-preference")
    await page.get_by_label("Play arena").click()
    await page.fill("#name", "wasd")
    await page.keyboard.press("Enter")
    await expect(page.locator("#join")).to_be_hidden()
    game = server.room("arena").game
    await page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'ц', code: 'KeyW'}))")
    await page.keyboard.press("ArrowLeft")
    await until(lambda: game.snakes[0].turns == [Heading.UP, Heading.LEFT])
    server.tick(85)
    await expect(page.locator("#cause")).to_have_text("You hit the wall")
    await expect(page.locator("#dead")).to_be_visible()
    await page.keyboard.press("Space")
    await until(lambda: game.snakes)
    server.tick()
    await expect(page.locator("#dead")).to_be_hidden()


async def test_a_phone_gets_a_sharp_camera_and_swipes(host, visit):
    server = await host()
    phone = {"viewport": {"width": 390, "height": 780}, "device_scale_factor": 3, "has_touch": True}
    page = await visit(server, "/play/main", "ana", **phone)
    server.tick()
    await expect(page.locator("#board")).to_have_attribute("data-view", "following")
    await expect(page.locator("#board")).to_have_attribute("width", "1170")
    await swipe(page, (200, 300), (200, 380), (100, 380))
    await until(lambda: server.room().game.snakes[0].turns == [Heading.DOWN, Heading.LEFT])


async def test_player_and_projector_come_back_after_a_restart(tmp_path, visit, usual_port):
    async with start_server("", tmp_path, usual_port) as server:
        page = await visit(server, "/play/main", "ana")
        projector = await visit(server, "/watch/main")
        await expect(projector.locator("#address")).to_have_text(
            f"127.0.0.1:{server.port}/play/main"
        )
    await expect(page.locator("#offline")).to_be_visible()
    async with start_server("", tmp_path, usual_port) as server:
        await until(lambda: len(server.gateway.connections) == 2 and server.room().seats.playing)
        await server.player("newcomer")
        server.tick()
        await expect(projector.locator("#standings bdi")).to_have_text(["ana", "newcomer"])
        await expect(page.locator("#offline")).to_be_hidden()


async def test_a_second_tab_takes_the_seat_and_the_first_stays_away(host, visit):
    server = await host()
    first = await visit(server, "/play/main", "ana")
    stranger = await visit(server, "/play/main")
    await stranger.fill("#name", "ana")
    await stranger.keyboard.press("Enter")
    await expect(stranger.locator("#refusal")).to_contain_text("playing right now")
    await first.clock.install()
    second = await visit(server, "/play/main", "ana", beside=first)
    await expect(first.locator("#stopped")).to_contain_text("another tab")
    opened = []  # the clock is both tabs', so the second may reconnect
    first.on("websocket", lambda socket: opened.append(socket))
    await first.clock.run_for(5000)
    await first.evaluate("fetch('/health').then(() => 1)")
    assert opened == []
    await expect(second.locator("#offline")).to_be_hidden()
    await first.click("#come-back")
    await expect(second.locator("#stopped")).to_be_visible()
    assert opened


async def test_a_name_made_of_html_stays_text_even_when_it_wins(host, visit):
    name = "<img src=x onerror=alert(1)><b>&amp;"
    server = await host(
        "[game]\nboard_width = 12\nboard_height = 1\nsnake_win_length = 5\non_win = 'restart'"
    )
    page = await visit(server, "/watch/main")
    await until(lambda: server.gateway.connections)
    await server.player(name)
    server.tick(12)
    await expect(page.locator("#standings bdi")).to_have_text(name)
    await expect(page.locator("#news")).to_contain_text(name)
    await expect(page.locator("#banner")).to_contain_text(f"{name} won!")
    assert await page.locator("img[src=x]").count() == 0
    assert await page.evaluate(
        "() => { try { document.body.innerHTML = '<b>' } catch { return true } }"
    )


async def test_it_works_behind_a_tls_proxy(host, visit, wifi):
    server = await host()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    proxy = await wifi(server, context)
    origin = f"https://127.0.0.1:{proxy.port}"
    await visit(server, "/play/main", "ana", origin=origin, ignore_https_errors=True)
    assert server.room().seats.named("ana")


async def test_the_page_applies_deltas_as_the_server_means_them(host, visit):
    table = Table("arena", board_width=9, board_height=9, edges="wrap", food_count=9)
    chance = random.Random(1)
    states = []
    for tick in range(200):
        table.join(tick % 5 + 1, f"p{tick % 5}")
        table.do(tick % 5 + 1, Respawn())
        table.do(chance.randint(1, 5), Turn(chance.choice(HEADINGS)))
        states.append(table.tick().state)
    sent = [states[0], *map(deltas.diff, states, states[1:])]
    page = await visit(await host(), "/health")
    script = """async (sent) => {
        const { applyDelta } = await import("/static/any/snake/deltas.js");
        const [first, ...rest] = JSON.parse(sent);
        let state = first;
        const states = [];
        for (const delta of rest) {
            state = applyDelta(state, delta);
            states.push(state);
        }
        return JSON.stringify(states);
    }"""
    seen = await page.evaluate(script, msgspec.json.encode(sent).decode())
    assert json.loads(seen) == json.loads(msgspec.json.encode(states[1:]))


async def test_motion_is_smooth_across_a_wrapping_edge(host, visit):
    page = await visit(await host(), "/health")
    script = """async () => (await import("/static/any/snake/motion.js")).spine(
        {dir: 1, body: [[0, 2], [9, 2]]}, {body: [[9, 2], [8, 2]]}, {width: 10, height: 5}, 0.25)"""
    assert await page.evaluate(script) == [[-0.75, 2], [-1, 2], [-1.75, 2]]
