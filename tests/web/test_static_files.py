import httpx

from snakehall.web.static_files import OwnFiles


async def test_a_file_is_sent_again_only_once_it_has_changed(tmp_path):
    script = tmp_path / "page.js"
    script.write_text("one")
    transport = httpx.ASGITransport(OwnFiles(directory=tmp_path))
    async with httpx.AsyncClient(transport=transport, base_url="http://hall") as http:
        first = await http.get("/page.js")
        assert first.text == "one"
        cached = {"If-None-Match": first.headers["etag"]}
        assert (await http.get("/page.js", headers=cached)).status_code == 304

        script.write_text("another")
        assert (await http.get("/page.js", headers=cached)).text == "another"
