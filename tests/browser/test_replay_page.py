import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from snakehall.games.snake.rules import PRESETS
from tests.browser.screens import fits
from tests.web.test_replay_titles import STAGE, store_game

pytestmark = pytest.mark.needs("chromium")
SIZES = [(1280, 720), (360, 740), (667, 331)]
RELEASED = Path(__file__).parents[1] / "released"
BY_SURVIVAL = "whoever died last"
BY_SCORE = "Most crowns"


async def test_a_finals_game_is_named_by_its_stage_and_opponents(host, visit, tmp_path):
    store_game(tmp_path, "final-cup-1", names=["Maximiliana-Theodora", "<b>ana</b>"], title=STAGE)
    server = await host()
    page = await visit(server, "/")
    title = f"{STAGE}: <b>ana</b> v Maximiliana-Theodora"
    await expect(page.locator("#replays a")).to_have_text(f"▶ cup · {title}")
    for width, height in SIZES:
        await page.set_viewport_size({"width": width, "height": height})
        await page.locator("#replay-list").scroll_into_view_if_needed()
        await fits(page, "lobby-titles", "#replays", sizes=[(width, height)])

    await page.click("#replays a")
    await expect(page.locator("#game-title")).to_have_text(title)
    await fits(page, "replay-title", "#game-title", "#board", sizes=SIZES)

    await server.admin("POST", "/names/remove", name="<b>ana</b>")
    await page.reload()
    await expect(page.locator("#game-title")).to_contain_text(f"{STAGE}: (removed 1) v Max")


async def open_podium(visit, server, id):
    return await visit(server, f"/replay/{id}?tick=99999999")


async def test_a_battles_podium_tells_who_survived_and_when_the_others_died(host, visit, tmp_path):
    store_game(tmp_path, "tournament-1", names=["ana", "bo", "cy", "di"])
    page = await open_podium(visit, await host(), "tournament-1")

    await expect(page.locator(".tie-breaks")).to_contain_text(BY_SURVIVAL)
    last_tick = (await page.locator("#tick").inner_text()).lower()
    scores = page.locator(".podium small")
    await expect(scores.nth(0)).to_contain_text("survived · length")
    await expect(scores.nth(1)).to_have_text(f"died at {last_tick}")
    for key in "Home", "End":
        await page.locator("#scrubber").press(key)
    await expect(page.locator(".tie-breaks")).to_contain_text(BY_SURVIVAL)
    await fits(page, "survival-podium", ".podium", ".tie-breaks", sizes=SIZES)


async def test_a_match_that_was_ranked_by_score_says_so(host, visit, tmp_path):
    store_game(tmp_path, "tournament-1", rules=PRESETS["crowns"], max_ticks=5)
    page = await open_podium(visit, await host(), "tournament-1")
    await expect(page.locator(".tie-breaks")).to_contain_text(BY_SCORE)


@pytest.mark.parametrize(
    ("release", "id", "rule"),
    [
        ("aab006b", "final-cup-0dd954620e", BY_SURVIVAL),
        ("aab006b", "ladder-cup-8ec22a68ed", BY_SURVIVAL),
        ("aab006b", "20261229-055151-duels-17c2", BY_SCORE),  # a timed round of battles
        ("508608f", "tournament-e979b245-1", BY_SCORE),
    ],
)
async def test_a_released_replay_states_its_own_rule(host, visit, tmp_path, release, id, rule):
    shutil.copytree(RELEASED / release / "data/replays", tmp_path / "replays")
    page = await open_podium(visit, await host(), id)
    await expect(page.locator(".tie-breaks")).to_contain_text(rule)
