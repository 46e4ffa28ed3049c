import gzip
import io
import json

from snakehall.replays.files import play_back

RUDE = 'ru"de'
MILL = (
    "[game]\ntick_ms = 5\nboard_width = 8\nboard_height = 2\nsnake_start_length = 1\n"
    "snake_win_length = 2\nfood_count = 9\non_win = 'restart'\nrestart_pause_ms = 0"
)
EVENTS = ["crown", "restart", "result"]


async def test_a_removed_name_is_gone_from_all_but_the_export_until_it_is_restored(serve, mode):
    server = serve(MILL, *mode, routine=EVENTS)
    http = server.http
    rude, ana = await server.player(RUDE, secret="key"), await server.player("ana")
    id = http.post("/api/rooms/main/rounds", json={"countdown_s": 0}).json()["status"]["round"][
        "id"
    ]
    await rude.expect("state", where=lambda state: state["status"]["round"])
    await rude.expect("crown", where=lambda crown: crown["name"] == RUDE)

    assert http.post("/api/names/remove", json={"name": RUDE + "\u200b"}).is_success
    assert (await rude.expect("error"))["code"] == "kicked"
    http.delete("/api/rooms/main/rounds")
    assert [p["name"] for p in (await ana.expect("result"))["standings"]] == ["ana"]
    server.stop()
    server = serve(MILL, *mode, routine=EVENTS)
    http = server.http
    for room in "main", "tictactoe":
        assert (await (await server.connect(f"/ws/{room}")).join(RUDE))["code"] == "invalid_name"

    def mentions():
        paths = "rooms", "standings", f"replays/{id}.jsonl", "results.json"
        texts = [http.get(f"/api/{path}").text for path in paths]
        texts.append(gzip.decompress(http.get(f"/api/replays/{id}.jsonl.gz").content).decode())
        return [json.dumps(RUDE) in text for text in texts]

    assert mentions() == [False, False, False, True, False]
    assert RUDE not in http.get("/api/replays.json").json()["replays"][0]["winners"]
    assert list(play_back(io.BytesIO(http.get(f"/api/replays/{id}.jsonl.gz").content)))
    assert http.post("/api/names/restore", json={"name": RUDE}).is_success
    assert mentions()[1:] == [True] * 4
    assert (await (await server.connect()).join(RUDE, secret="guess"))["code"] == "wrong_secret"
    assert http.post("/api/names/remove", json={"name": " "}).status_code == 400
