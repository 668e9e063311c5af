"""Flattens JSON Schemas and command lines into one entry for each field or argument."""

import argparse
from collections.abc import Iterator
from typing import Any

from studio.cli.main import COMMANDS, load_command

Shape = dict[str, Any]
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def fields(schema: Shape, definitions: Shape, path: str, *, required: bool = True) -> Iterator[tuple[str, Shape]]:
    """By path and not by the name of a model, which is free to change. `[]` is an item, and `*` any key."""
    outer = _resolve(schema, definitions)
    variants = [_resolve(one, definitions) for one in outer.get("anyOf") or outer.get("oneOf") or [outer]]
    shape: Shape = {"types": sorted({one.get("type", "any") for one in variants}), "required": required}
    for one in (*variants, outer):
        shape |= {name: one[name] for name in (*LOWER_BOUNDS, *UPPER_BOUNDS, "pattern") if name in one}
    listed = [[one["const"]] if "const" in one else one.get("enum") for one in variants if one.get("type") != "null"]
    if listed and all(listed):
        shape["enum"] = [value for some in listed for value in some or ()]
    if isinstance(outer.get("default"), bool | int | float | str):
        shape["default"] = outer["default"]
    yield path, shape
    for one in variants:
        for name, inner in one.get("properties", {}).items():
            yield from fields(inner, definitions, f"{path}.{name}", required=name in one.get("required", ()))
        for suffix, inner in (("[]", one.get("items")), (".*", one.get("additionalProperties"))):
            if isinstance(inner, dict):
                yield from fields(inner, definitions, path + suffix, required=False)


def _resolve(schema: Shape, definitions: Shape) -> Shape:
    referred: Shape = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return referred | schema


def command_lines() -> Iterator[tuple[str, str, list[argparse.Action]]]:
    """Each command and subcommand, with what it does and its public arguments."""
    for name in COMMANDS:
        parser = load_command(name)[1]
        yield from _command_line(parser, parser.description or "")


def _command_line(parser: argparse.ArgumentParser, about: str) -> Iterator[tuple[str, str, list[argparse.Action]]]:
    public = [one for one in parser._actions if one.help != argparse.SUPPRESS and one.dest != "help"]
    yield parser.prog, about, [one for one in public if not isinstance(one, argparse._SubParsersAction)]
    for one in public:
        if isinstance(one, argparse._SubParsersAction):
            for listed in one._choices_actions:
                told = listed.help or ""
                yield from _command_line(one.choices[listed.dest], f"{told[:1].upper()}{told[1:]}.")
