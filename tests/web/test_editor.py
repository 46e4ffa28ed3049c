import io
import re
import zipfile
from importlib import resources

from snakehall import Game
from snakehall.editor import files
from snakehall.server.banner import print_banner
from snakehall.web.site import Site


async def test_its_files_are_compressed_typed_and_cached_for_good(host):
    http = (await host()).http
    page = await http.get("/code")
    assert "trusted-types worker" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    for name in (name for name in dir(Game) if name[0] != "_" and hasattr(Game, name)):
        assert re.search(rf"<code>{name}\b", page.text), name
    address = f"/code/{files.folders()['pyodide']}/pyodide.asm.wasm"
    packed = await http.get(address)
    plain = await http.get(address, headers={"Accept-Encoding": ""})
    assert packed.content == plain.content and packed.num_bytes_downloaded < len(plain.content) / 2
    assert (
        packed.headers["content-type"] == "application/wasm"
        and "immutable" in packed.headers["cache-control"]
    )
    assert (await http.get("/code/%2e%2e/workbench.py")).status_code == 404


async def test_what_python_imports_as_it_starts_comes_compiled_and_with_its_source(host):
    http = (await host()).http
    library = await http.get(f"/code/{files.folders()['pyodide']}/python_stdlib.zip")
    names = zipfile.ZipFile(io.BytesIO(library.content)).namelist()
    assert {"typing.pyc", "typing.py", "difflib.pyc", "difflib.py"} <= set(names)


async def test_without_its_libraries_the_page_and_the_banner_say_how_to_get_them(
    tmp_path, host, monkeypatch, capsys
):
    monkeypatch.setattr(files, "libraries", dict)
    assert "make editor" in (await (await host()).http.get("/code")).text
    print_banner(Site("box", 1, ()), {}, tmp_path / "admin.html")
    assert "make editor" in capsys.readouterr().out


async def test_the_notices_are_the_index_and_then_every_licence(host):
    response = await (await host()).http.get("/code/NOTICES.txt")
    folder = resources.files("snakehall") / "licences"
    assert response.headers["content-type"] == "text/plain; charset=utf-8"
    assert response.text.startswith((folder / "INDEX.txt").read_text("utf-8"))
    for path in folder.iterdir():
        assert path.read_text("utf-8") in response.text, path.name


async def test_the_notices_are_served_without_the_libraries(host, monkeypatch):
    monkeypatch.setattr(files, "libraries", dict)
    response = await (await host()).http.get("/code/NOTICES.txt")
    assert response.status_code == 200
    assert "Mozilla Public License Version 2.0" in response.text


async def test_the_page_links_to_the_notices(host):
    page = await (await host()).http.get("/code")
    assert '<a href="/code/NOTICES.txt">Licences</a>' in page.text
