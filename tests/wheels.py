import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def resolve(platform, python):
    """Our pinned requirements, as that platform would get them with no compiler."""
    index = subprocess.run(
        [sys.executable, "-m", "pip", "config", "get", "global.index-url"],
        capture_output=True,
        text=True,
    )
    url = os.environ.get("PIP_INDEX_URL") or index.stdout.strip()
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "pyproject.toml",
        "-c",
        "constraints.txt",
        "--only-binary=:all:",
        "--native-tls",
    ]
    command += (
        "--python-platform",
        platform,
        "--python-version",
        python,
        *["--index-url", url] * bool(url),
    )
    return subprocess.check_output(
        [*command, "--no-header", "--no-annotate", "--quiet"], cwd=ROOT, text=True
    )
