import re
from pathlib import Path

import pytest

from snakehall.client.secret_file import claim_name, secret_path
from tests.processes import run_forked, wait_for

NAMES = ["ana", "Ana", "ana.", "../ana", "аna", "CON", "a:b*?", "🐍" * 64, "蛇" * 64, "a" * 64]


def test_each_name_has_a_file_of_its_own_that_any_disk_allows(secrets_folder):
    secrets = {claim_name(name, None).secret for name in NAMES}
    files = {path.name.lower() for path in secrets_folder.iterdir()}
    assert len(secrets) == len(files) == len(NAMES)
    assert all(re.fullmatch(r"[a-z0-9-]{0,32}_\d+\.txt", file) for file in files)


def test_a_secret_is_made_once_in_the_home_folder_for_its_owner_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("SNAKEHALL_SECRETS_DIR")
    monkeypatch.setenv("HOME", str(tmp_path))
    claim = claim_name("ana", None)
    path = Path(tmp_path, ".snakehall/secrets/ana_6435120.txt")
    assert re.fullmatch("[0-9a-f]{12}", claim.secret)
    assert path.read_text() == f"{claim.secret}\n"
    assert path.stat().st_mode & 0o777 == 0o600
    assert claim.news == f"The secret of ana is kept in {path}"
    assert claim_name("ana", None) == claim


def test_a_given_secret_wins_and_leaves_the_kept_one_alone():
    kept = claim_name("ana", None)
    assert claim_name("ana", "s3cret").secret == "s3cret"
    assert claim_name("ana", None) == kept


def test_a_folder_that_cannot_be_written_is_told_of(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SNAKEHALL_SECRETS_DIR", str(tmp_path / "file"))
    claim = claim_name("ana", None)
    assert claim.secret is None
    assert claim.news.startswith(f"Cannot keep a secret in {secret_path('ana')}")


@pytest.mark.parametrize(("brain", "room"), [("greedy", "main"), ("perfect", "tictactoe")])
async def test_a_refused_secret_is_told_with_what_to_do(serve, tmp_path, brain, room):
    server = serve()
    owner = await server.player("ana", f"/ws/{room}", secret="hers")
    await owner.socket.close()
    wait_for(lambda: " left: " in server.output)
    result = run_forked("bot", brain, server.address, "--name", "ana", cwd=tmp_path)
    assert result.returncode == 1
    assert f"with --secret, or save that secret in {secret_path('ana')}" in result.stderr
