"""Snakehall installs from a wheel and from a git URL, and runs away from its checkout."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from snakehall.starters import STARTERS
from tests import processes
from tests.wheels import resolve

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.timeout(900)


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def path_without_node(folder):
    folder.mkdir()
    for program in "git", "sh":
        (folder / program).symlink_to(shutil.which(program))
    return str(folder)


def wheel(source):
    subprocess.run([sys.executable, "-m", "build", source], check=True, cwd=source.parent)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]:
        subprocess.run([*git, *command], check=True, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, pytest.param(git_url, marks=pytest.mark.needs("git"))])
async def test_an_installed_copy_has_everything(package, serve, tmp_path, monkeypatch):
    source, venv = tmp_path / "source", tmp_path / "venv"
    ignored = shutil.ignore_patterns(".git", ".venv", "node_modules", "dist", "libraries")
    shutil.copytree(ROOT, source, ignore=ignored)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    monkeypatch.setenv("PATH", path_without_node(tmp_path / "bin"))
    install = [venv / "bin/pip", "install", "-c", ROOT / "constraints.txt", package(source)]
    subprocess.run(install, check=True)
    shutil.rmtree(source)

    (installed,) = venv.glob("lib/*/site-packages/snakehall")
    docs = {f"docs/{name}" for name in files_in(ROOT / "docs")}
    assert files_in(installed) == files_in(ROOT / "src/snakehall") | docs

    monkeypatch.setattr(processes, "SNAKEHALL", [venv / "bin/snakehall"])
    server = serve("", "--bots", "1", command=processes.SNAKEHALL)
    await (await server.player("ana")).expect("state", where=lambda s: len(s["snakes"]) == 2)
    for path in (
        "/",
        "/play/main",
        "/static/snake/play.js",
        "/docs/protocols/native",
        "/admin",
        "/code",
    ):
        assert server.http.get(path).status_code == 200
    for language in STARTERS:
        starter = zipfile.ZipFile(io.BytesIO(server.http.get(f"/starters/{language}.zip").content))
        assert len(starter.namelist()) >= 2
    solo = ["solo", "--brain", "random", "--plain", "--tick-ms", "0", "--width", "6"]
    assert "Final score" in processes.run(*solo, cwd=tmp_path).stdout
    assert "redis extra" in processes.run("serve", "--redis", "redis://", cwd=tmp_path).stderr


def test_without_npms_registry_a_wheel_is_built_without_the_editor(tmp_path, monkeypatch):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "node_modules", "dist", "libraries")
    )
    monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{processes.free_port()}")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "cache"))
    names = zipfile.ZipFile(wheel(source)).namelist()
    assert "snakehall/editor/workbench.py" in names and not any(
        "libraries" in name for name in names
    )


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize(
    "platform",
    [
        "x86_64-pc-windows-msvc",
        "aarch64-pc-windows-msvc",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
        "x86_64-unknown-linux-gnu",
        "aarch64-unknown-linux-gnu",
        "x86_64-unknown-linux-musl",
        "aarch64-unknown-linux-musl",
    ],
)
def test_it_installs_from_wheels_alone(platform, python):
    assert "msgspec==" in resolve(platform, python)
