"""Windows' own CPython under Wine, with this checkout on its path. It is set up once."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests import processes
from tests.wheels import ROOT, resolve

HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "snakehall-windows")
PYTHON = HOME / "python"
# Under Wine, Python starts only if its streams are pipes.
WINE = "bash", "-c", 'exec wine "$0" "$@" < <(:) > >(cat) 2> >(cat >&2)', PYTHON / "python.exe"
# Wine 8 lacks this, which wheels that are built from Rust import.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, size);
}
"""


def set_up():
    if not PYTHON.exists():
        conda = "micromamba create -qy --platform win-64 -c conda-forge python=3.12"
        subprocess.run([*conda.split(), "-p", PYTHON], check=True)
        compiler = "x86_64-w64-mingw32-gcc -shared -xc - -ladvapi32 -o"
        library = PYTHON / "bcryptprimitives.dll"
        subprocess.run([*compiler.split(), library], input=PROCESS_PRNG, text=True, check=True)
    # It crashes Wine 8, and Python can do without.
    (PYTHON / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True)
    packages, listed = PYTHON / "Lib/site-packages", HOME / "requirements.txt"
    if not listed.exists() or listed.read_text() != resolve("windows", "3.12"):
        (wanted := listed.with_suffix(".new")).write_text(resolve("windows", "3.12"))
        pip = sys.executable, "-m", "pip", "install", "-qU", "--no-deps", "--only-binary=:all:"
        subprocess.run(
            [*pip, "--platform=win_amd64", "--python-version=3.12", "-t", packages, "-r", wanted],
            check=True,
        )
        wanted.rename(listed)
    (packages / "snakehall.pth").write_text(f"Z:{ROOT / 'src'}")


@pytest.fixture(scope="session", autouse=True)
def windows():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(HOME / "wine"))
        patch.setenv("WINEDEBUG", "-all")
        patch.setenv("WINEPATH", f"Z:{PYTHON / 'Library/bin'}")
        set_up()
        subprocess.run([*WINE, "-c", "import snakehall.server.serve"], check=True)
        ours, processes.SNAKEHALL[:] = processes.SNAKEHALL[:], [*WINE, "-m", "snakehall"]
        yield
        processes.SNAKEHALL[:] = ours
        subprocess.run(["wineserver", "--kill"])


@pytest.fixture
def serve(serve):
    return partial(serve, command=processes.SNAKEHALL)
