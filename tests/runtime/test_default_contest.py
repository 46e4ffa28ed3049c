from tests.in_process import TICKS, start_server


async def test_a_hosts_own_room_named_contest_stays_as_it_was(tmp_path):
    async with start_server("", tmp_path) as server:
        await server.admin("DELETE", "/rooms/contest")
        await server.admin("POST", "/rooms", 201, name="contest", rules="arena", contest=False)
    async with start_server("", tmp_path) as server:
        assert server.room("contest").config.preset == "arena"
        await server.admin("GET", "/rooms/contest/contest", 404)
        await server.admin("POST", "/rooms/contest/final", 409)
        await server.admin("POST", "/rooms", 201, name="cup", contest=True, move_ms=80)
    async with start_server("", tmp_path) as server:
        hello = await (await server.connect("/ws/cup")).expect("hello")
        assert (hello["game"], hello["contest"], hello["rules"]["move_ms"]) == ("snake", True, 80)


async def test_the_default_contest_counts_as_any_room_does(host):
    server = await host("[server]\nmax_rooms = 6")
    assert "already" in (await server.admin("POST", "/rooms", 409, name="contest"))["error"]
    assert "max_rooms" in (await server.admin("POST", "/rooms", 409, name="finals"))["error"]
    await server.admin("DELETE", "/rooms/contest")
    await server.admin("POST", "/rooms", 201, name="finals")
    assert "contest" not in server.gateway.directory.rooms


async def test_answers_that_were_asked_for_pass_no_rate_limit(host):
    server = await host(
        "[server]\nmax_messages_per_s = 5\n"
        "[rooms.contest]\ncontest = true\nmin_move_ms = 5\nseed = 1\nbots = 1"
    )
    ana = await server.player("ana", "/ws/contest", TICKS)
    server.clock.advance(0.3)
    await ana.expect("game_start")
    for turn in range(20):
        await ana.send(
            "turn", dir=turn % 4, tick=(await ana.expect("state", past=["death"]))["tick"]
        )
        await ana.settle()
        server.clock.advance(0.005)
    assert not server.gateway.refusals
