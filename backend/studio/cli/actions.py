"""List the actions and their parameters. It needs no service."""

import argparse
import json
from typing import Any

from studio.cli.client import ask
from studio.cli.failure import NotRunning
from studio.cli.terminal import styled


def define(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prefix", metavar="PREFIX", nargs="?", default="", help="only those that begin so")
    parser.add_argument("--json", action="store_true", help="with each one's JSON Schema")


def run(options: argparse.Namespace) -> None:
    try:
        actions = ask("GET", "/api/actions")
    except NotRunning:
        from studio.api.actions import describe_action
        from studio.cli.local import open_studio

        actions = [describe_action(one).model_dump() for one in open_studio().desk.catalogue.actions.values()]
    actions = sorted((one for one in actions if one["name"].startswith(options.prefix)), key=lambda one: one["name"])
    if options.json:
        print(json.dumps(actions, indent=2, ensure_ascii=False))
        return
    for action in actions:
        print(f"{styled(action['name'], 'bold')} {signature(action['params'])}".rstrip())
        print(styled(f"    {action['title']}. {action['description']}".rstrip(), "dim"))


def signature(schema: dict[str, Any]) -> str:
    parts = {name: f"{name}={_values(spec)}" for name, spec in schema["properties"].items()}
    required = schema.get("required", ())
    return " ".join([*(parts.pop(name) for name in required), *(f"[{part}]" for part in parts.values())])


def _values(spec: dict[str, Any]) -> str:
    spec = spec.get("anyOf", [spec])[0]
    if "enum" in spec:
        return "|".join(map(str, spec["enum"]))
    if "minimum" in spec and "maximum" in spec:
        return f"{spec['minimum']:g}..{spec['maximum']:g}"
    return {"boolean": "true|false", "string": "TEXT", "integer": "N", "number": "N"}.get(spec.get("type", ""), "JSON")
