"""Work that most commands would repeat. The process that they are forked from does it once."""

import typer

from snakehall import cli
from snakehall.course.known_code import find_class_copies
from snakehall.editor import files
from snakehall.players.sandbox import instance, readiness
from snakehall.web.pages import _templates
from snakehall.web.static_files import static_folder

cli.app = typer.main.get_command(cli.app)
find_class_copies({})
if not readiness.find_obstacle() and readiness.is_ready():
    instance._linker()
files.download_bytes()
files.own_python()
static_folder()
for name in _templates.list_templates():
    _templates.get_template(name)
