"""Writes common/protocol.js from the server's own types and tables: `make browser-protocol`."""

import json

import msgspec

from snakehall.games.snake.causes import CAUSE_WORDS
from snakehall.protocols import native
from snakehall.replays.files import Header
from snakehall.rooms.kinds import KINDS
from snakehall.rooms.notices import JOIN_REFUSALS
from snakehall.web.pages import STATIC

FILE = STATIC / "common" / "protocol.js"
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def js_type(schema, struct=None):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(js_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(js_type, schema['prefixItems']))}]"
    if "items" in schema:
        return f"Array<{js_type(schema['items'])}>"
    if "properties" in schema:
        # A key with a default is always sent, unless its struct omits defaults.
        sparse = struct and struct.__struct_config__.omit_defaults
        optional = {
            key
            for key, value in schema["properties"].items()
            if key not in schema["required"] and (sparse or "default" not in value)
        }
        fields = (
            f"{key}{'?' * (key in optional)}: {js_type(value)}"
            for key, value in schema["properties"].items()
        )
        return f"{{{', '.join(fields)}}}"
    return _PLAIN.get(schema["type"], schema["type"])


def structs(parent=msgspec.Struct):
    for child in parent.__subclasses__():
        if child.__module__.startswith("snakehall"):
            yield child.__name__, child
        yield from structs(child)


def source():
    rules = [kind.rules for kind in KINDS]
    (message, *_), definitions = msgspec.json.schema_components(
        [native.ServerMessage | Header, *rules],
        schema_hook=lambda family: {"anyOf": [{"$ref": each.__name__} for each in rules]},
    )
    known = dict(structs())
    types = {"Message": js_type(message)}
    types |= {
        name: js_type(schema, known.get(name)) for name, schema in sorted(definitions.items())
    }
    return "\n".join(
        [
            "// The native protocol. Written by `make browser-protocol`: do not edit.\n",
            *(f"/** @typedef {{{type}}} {name} */" for name, type in types.items()),
            f"\nexport const CAUSE_WORDS = {json.dumps(CAUSE_WORDS, indent=2)};",
            f"export const JOIN_REFUSALS = {json.dumps(list(JOIN_REFUSALS), indent=2)};\n",
        ]
    )


if __name__ == "__main__":
    FILE.write_text(source())
