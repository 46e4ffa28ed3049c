"""Writes the browser's protocol.js from the server's own types and tables.

msgspec describes each message as a JSON Schema, and each schema becomes a JSDoc type. Run this
with `make browser-protocol`.
"""

import json

import msgspec

from snakehall.games.snake.causes import CAUSE_WORDS
from snakehall.protocols import native
from snakehall.replays.files import Header
from snakehall.rooms.kinds import KINDS
from snakehall.rooms.notices import JOIN_REFUSALS
from snakehall.web.static_files import STATIC

FILE = STATIC / "common" / "protocol.js"


def js_type(schema, struct=None):
    """Return the JSDoc type of a JSON Schema. `struct` is the class that it describes, if any."""
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(js_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        items = ", ".join(map(js_type, schema["prefixItems"]))
        return f"[{items}]"
    if "items" in schema:
        return f"Array<{js_type(schema['items'])}>"
    if "properties" in schema:
        return js_object_type(schema, struct)
    if schema["type"] == "integer":
        return "number"
    return schema["type"]


def js_object_type(schema, struct):
    omits_defaults = struct is not None and struct.__struct_config__.omit_defaults
    fields = []
    for key, value in schema["properties"].items():
        # A key with a default is always sent, unless its struct omits defaults.
        always_sent = key in schema["required"] or ("default" in value and not omits_defaults)
        name = key if always_sent else f"{key}?"
        fields.append(f"{name}: {js_type(value)}")
    return "{" + ", ".join(fields) + "}"


def structs_by_name(parent=msgspec.Struct):
    """Return all of Snakehall's Struct classes that descend from `parent`."""
    found = {}
    for child in parent.__subclasses__():
        if child.__module__.startswith("snakehall"):
            found[child.__name__] = child
        found |= structs_by_name(child)
    return found


def js_types():
    """Return the JSDoc type of `Message`, and of each type that it refers to, by name."""
    rules = [kind.rules for kind in KINDS]
    any_rules = [{"$ref": each.__name__} for each in rules]
    schemas, definitions = msgspec.json.schema_components(
        [native.ServerMessage | Header, *rules],
        schema_hook=lambda family: {"anyOf": list(any_rules)},
    )
    structs = structs_by_name()
    types = {"Message": js_type(schemas[0])}
    for name, schema in sorted(definitions.items()):
        types[name] = js_type(schema, structs.get(name))
    return types


def source():
    lines = ["// The native protocol. Written by `make browser-protocol`: do not edit.", ""]
    for name, definition in js_types().items():
        lines.append(f"/** @typedef {{{definition}}} {name} */")
    lines.append("")
    lines.append(f"export const CAUSE_WORDS = {json.dumps(CAUSE_WORDS, indent=2)};")
    lines.append(f"export const JOIN_REFUSALS = {json.dumps(list(JOIN_REFUSALS), indent=2)};")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    FILE.write_text(source())
