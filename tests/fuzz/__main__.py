"""python -m tests.fuzz TARGET SECONDS. An input that fails is left in the working directory."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["snakehall"]):
    from .targets import TARGETS, seeds

name, seconds = sys.argv[1:]
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds(name)):
        Path(corpus, str(number)).write_bytes(seed)
    flags = [f"-max_total_time={seconds}", "-timeout=5", "-max_len=8192", "-verbosity=0"]
    atheris.Setup([name, corpus, "-print_final_stats=1", *flags], TARGETS[name])
    atheris.Fuzz()
