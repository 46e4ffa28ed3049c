import mimetypes
import re

import pytest

from snakehall.web import static_files


async def script_of(server):
    page = await server.http.get("/play/main")
    return re.search(r'src="([^"]+/play\.js)"', page.text)[1]


@pytest.fixture
def restart_with(tmp_path, monkeypatch):
    """Return a function that replaces all the files, and gives the address that they then have."""

    def forget():
        static_files._contents.cache_clear()
        static_files.static_folder.cache_clear()

    def restart_with(**files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        forget()
        return static_files.static_folder()

    monkeypatch.setattr(static_files, "STATIC", tmp_path)
    yield restart_with
    forget()


async def test_a_script_has_a_fixed_type_and_is_kept_for_good(host, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    server = await host()
    response = await server.http.get(await script_of(server))
    assert response.headers["content-type"] == "text/javascript; charset=utf-8"
    assert "immutable" in response.headers["cache-control"]


def test_a_change_to_any_file_gives_them_all_a_new_address(restart_with):
    before = restart_with(page="1", style="2")
    assert restart_with() == before
    assert restart_with(style="3") != before


async def test_a_file_is_not_kept_under_another_versions_address(host):
    server = await host()
    current = await server.http.get(await script_of(server))
    older = await server.http.get("/static/0123456789ab/snake/play.js")
    assert older.content == current.content
    assert older.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("path", ["snake", "snake/none.js", "%2e%2e/static_files.py"])
async def test_nothing_else_is_served(host, path):
    server = await host()
    response = await server.http.get(f"{static_files.static_folder()}/{path}")
    assert response.status_code == 404
