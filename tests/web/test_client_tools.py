import io
import json
import zipfile

import jsonschema
import pytest

from snakehall.players.languages import MAIN_FILES
from snakehall.starters import STARTERS
from tests.processes import run_forked
from tests.test_docs import ROOT, blocks, native_examples


@pytest.mark.parametrize(
    ("header", "address"),
    [
        ("laptop.local:81", "ws://laptop.local:81/ws/main"),
        ("snake.example", "ws://snake.example:80/ws/main"),
        ('x"+exec("1")+"', "ws://127.0.0.1:"),
    ],
)
async def test_each_zip_points_at_this_server(host, header, address):
    http = (await host()).http
    for language, starter in STARTERS.items():
        files = zipfile.ZipFile(
            io.BytesIO(
                (await http.get(f"/starters/{language}.zip", headers={"host": header})).content
            )
        )
        source = files.read(f"snakehall-{language}/{MAIN_FILES[language]}").decode()
        assert f'"{address}' in source and "exec(" not in source and "{{NAME}}" not in source
        assert f"`{starter.command}`" in (ROOT / "docs/quick-start.md").read_text()


def test_new_refuses_to_overwrite_and_then_writes_nothing(tmp_path):
    (tmp_path / "main.go").write_text("mine")
    result = run_forked("new", "go", ".", cwd=tmp_path)
    assert result.returncode == 1 and "main.go exists" in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("main.go", "mine")]
    assert 'Did you mean "python"?' in run_forked("new", "pyton", "x", cwd=tmp_path).stderr


async def test_the_inspector_reads_every_example_in_the_manual(host):
    http = (await host()).http
    for (protocol, sender), body in (block.values for block in blocks("hex")):
        data = " ".join(line.partition("#")[0] for line in body.splitlines())
        result = (await http.post("/api/inspect", json={"protocol": protocol, "data": body})).json()
        assert (result["sender"], result["error"]) == (sender, None), protocol
        assert bytes.fromhex(" ".join(part["hex"] for part in result["parts"])) == bytes.fromhex(
            data
        )


@pytest.mark.parametrize(
    ("protocol", "data", "words"),
    [
        ("native", '{"type": "turn", "dir": "up"}', '"sender":"client"'),
        ("native", '{"type": "delta", "tick": 1, "moves": "u"}', '"sender":"server"'),
        ("native", '{"type": "join"}', "join needs"),
        ("oxidar", "gqR0eXBlpHR1cm6jZGlyAQ==", '{"type":"turn","dir":1}'),
        ("oxidar", "0x82, 0xa4", "not MessagePack"),
        ("packet", "00000001 0003 000d 0d", "checksum"),
        ("slash", "2f4100", "wait for more"),
        ("tictactoe", "click:4\n", '"cell":4'),
        ("pigeon", "00", "no protocol"),
        ("native", "00" * 70_000, "the most that can be inspected"),
        ("native", "00" * 700_000, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
async def test_the_inspector(host, protocol, data, words):
    response = await (await host()).http.post(
        "/api/inspect", json={"protocol": protocol, "data": data}
    )
    assert words in response.text


async def test_the_schema_fits_the_manual_and_the_live_server(host):
    server = await host()
    validator = jsonschema.Draft202012Validator((await server.http.get("/api/schema.json")).json())
    for _, text in native_examples():
        validator.validate(json.loads(text))
    client = await server.connect("/ws/arena?updates=delta")
    await client.send("join", username="ana")
    await client.settle()
    server.tick(30)
    for _ in range(30):
        validator.validate(await client.receive())
    assert not validator.is_valid({"type": "turn", "dir": 4})
