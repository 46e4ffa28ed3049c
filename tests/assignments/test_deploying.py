"""What a server on a rented machine needs: a proxy, and a backup."""

import io
import re
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.entries.hall import BRIEF, Hall
from tests.in_process import TICKS, connect
from tests.processes import free_port, is_listening, running, wait_for
from tests.submissions import GREEDY

MANUAL = (Path(__file__).parents[2] / "docs/deploying.md").read_text()
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    %s
}
"""


@pytest.mark.needs("nginx")
async def test_the_manuals_nginx_lines_pass_sockets_large_entries_and_addresses(serve, tmp_path):
    server = serve(server='trusted_proxies = ["127.0.0.1"]')
    port = free_port()
    (lines,) = re.findall(r"(?s)```nginx\n(.*?)```", MANUAL)
    lines = lines.replace("listen 80;", f"listen 127.0.0.1:{port};").replace(
        ":9001", f":{server.port}"
    )
    (tmp_path / "nginx.conf").write_text(AROUND % lines)
    with running("nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"):
        wait_for(lambda: is_listening(port))
        ana = await connect(f"ws://127.0.0.1:{port}/ws/main", TICKS, local_addr=("127.0.0.2", 0))
        assert (await ana.join("ana"))["type"] == "joined"
        assert [each["address"] for each in server.http.get("/api/connections").json()] == [
            "127.0.0.2"
        ]
        body = {"name": "bo", "secret": "his", "code": GREEDY, "files": {"book": "AAAA" * 600_000}}
        url = f"http://127.0.0.1:{port}/api/rooms/contest/brains/enter"
        assert httpx.post(url, json=body, trust_env=False, timeout=60).is_success


@pytest.mark.parametrize("flags", [(), ("--workers", "2")])
def test_a_backup_of_a_running_server_restores_everything(serve, tmp_path, flags):
    hall = Hall(serve(BRIEF, *flags))
    (sam,) = hall.server.http.put("/api/rooms/contest/class", json={"list": "Sam Hill"}).json()[
        "class"
    ]
    hall.as_pupil("brains/enter", "Sam", secret=sam["secret"], code=GREEDY)
    marks = hall.mark(against=["random"], games=1)["marks"]
    row = hall.wait_for_games("Sam", 100)
    with zipfile.ZipFile(io.BytesIO(hall.server.http.get("/api/backup.zip").content)) as archive:
        archive.extractall(tmp_path / "elsewhere")

    restored = Hall(serve(BRIEF, "--data", "elsewhere/snakehall-data"))
    assert restored.as_pupil("brains/entry", "Sam", secret=sam["secret"])["entry"]["code"] == GREEDY
    assert restored.get("marking").json()["marks"] == marks
    assert restored.rows()["Sam"] == row
    game = restored.get("entrant?name=Sam").json()["recent"][0]["id"]
    assert restored.server.http.get(f"/api/replays/{game}.jsonl").is_success
