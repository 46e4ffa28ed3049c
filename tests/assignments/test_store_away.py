"""A marking outlasts a moment in which the store cannot be reached."""

import asyncio

import pytest

from snakehall.course import marking_desk
from snakehall.course.mark_sheet import MarkSheet
from snakehall.course.marker import Marker
from snakehall.storage.store import StorageError
from tests.in_process import PATIENCE_S, start_server


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(marking_desk, "_LOOK_S", 0.01)


def fail_once(monkeypatch, method):
    working = getattr(MarkSheet, method)

    async def fail(*_):
        monkeypatch.setattr(MarkSheet, method, working)
        raise StorageError("it is away")

    monkeypatch.setattr(MarkSheet, method, fail)


async def never_end(_):
    await asyncio.Event().wait()


@pytest.mark.parametrize("method", ["assignment", "put_assignment"])
async def test_it_is_taken_up_again(host, tmp_path, monkeypatch, method):
    with monkeypatch.context() as patch:
        patch.setattr(Marker, "run", never_end)
        await leave_a_marking_unfinished(tmp_path)
    fail_once(monkeypatch, method)
    await finishes(await host())


async def test_its_end_is_stored_once_the_store_is_back(host, monkeypatch):
    run = Marker.run

    async def lose_the_store(marker):
        monkeypatch.setattr(Marker, "run", run)
        fail_once(monkeypatch, "put_assignment")

    monkeypatch.setattr(Marker, "run", lose_the_store)
    server = await host()
    await start_marking(server)
    await finishes(server)


async def start_marking(server):
    work = {"name": "ana", "secret": "hers", "code": "# mine"}
    (await server.http.post("/api/rooms/contest/brains/save", json=work)).raise_for_status()
    await server.admin("POST", "/rooms/contest/marking", challenges=1)


async def leave_a_marking_unfinished(folder):
    async with start_server("", folder) as server:
        await start_marking(server)


async def finishes(server):
    async with asyncio.timeout(PATIENCE_S):
        while not (marking := await server.admin("GET", "/rooms/contest/marking"))["finished"]:
            await asyncio.sleep(0.01)
    assert [row["name"] for row in marking["marks"]] == ["ana"]
