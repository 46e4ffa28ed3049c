"""A class's work, as each course site would give it."""

import io
import json
import zipfile


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My brain"}, *code]})


def each_file(pupils):
    for number, (name, files) in enumerate(pupils.items()):
        for upload, (file, content) in enumerate(files.items()):
            yield name, 481220 + number, 90020 + 10 * number + upload, file, content


def moodle(pupils, ending=""):
    return {
        f"{name}_{id}_assignsubmission_file{ending}/{file}": content
        for name, id, _, file, content in each_file(pupils)
    }


def old_moodle(pupils):
    return moodle(pupils, "_")


def flat_moodle(pupils):
    return {
        f"{name}_{id}_assignsubmission_file_{file}": content
        for name, id, _, file, content in each_file(pupils)
    }


def canvas(pupils):
    return {
        f"{name}_{'LATE_' if id % 2 else ''}{id}_{file_id}_{file}": content
        for name, id, file_id, file, content in each_file(pupils)
    }


def folders(pupils):
    return {f"{name}/{file}": content for name, _, _, file, content in each_file(pupils)}


def in_an_outer_folder(pupils):
    return {f"Year 9/{path}": content for path, content in moodle(pupils).items()}


LAYOUTS = moodle, old_moodle, flat_moodle, canvas, folders, in_an_outer_folder
