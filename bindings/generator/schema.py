"""Turns the scene format's JSON Schema into TypeScript types."""
from __future__ import annotations

import json
from typing import Any

from model import pascal

Rule = dict[str, Any]
# Programs may give these in more forms than a file can.
GIVEN = {"userValue": "bigint | number"}
SCALARS = {"number": "Real", "integer": "number", "string": "string", "boolean": "boolean", "null": "null"}


def list_type(rule: Rule) -> str:
    items = rule.get("items", {})
    if isinstance(items, list):
        return f"readonly [{', '.join(map(type_of, items))}]"
    size = rule.get("minItems") if rule.get("minItems") == rule.get("maxItems") else None
    if size in (3, 4) and type_of(items) == "Real":
        return "Vec3Like" if size == 3 else "QuatLike"
    return f"readonly ({type_of(items)})[]"


def object_type(rule: Rule) -> str:
    if "properties" not in rule:
        others = rule.get("additionalProperties")
        return f"Readonly<Record<string, {type_of(others) if isinstance(others, dict) else 'unknown'}>>"
    members = [(f"/** {each['description']} */ " if "description" in each else "") +
               f"{json.dumps(key)}{'' if key in rule.get('required', []) else '?'}: {type_of(each)}"
               for key, each in rule["properties"].items()]
    return "{\n  " + ";\n  ".join(members) + ";\n}"


def type_of(rule: Rule) -> str:
    if "$ref" in rule:
        return "Scene" + pascal(rule["$ref"].rpartition("/")[2])
    if "const" in rule or "enum" in rule:
        return " | ".join(map(json.dumps, rule.get("enum") or [rule["const"]]))
    if choices := rule.get("oneOf") or ("type" not in rule and rule.get("anyOf")):
        # A pattern only admits the same words in other letter cases.
        return " | ".join(type_of(each) for each in choices if "pattern" not in each)
    kind = rule.get("type")
    if kind == "array":
        return list_type(rule)
    return object_type(rule) if kind == "object" else SCALARS.get(str(kind), "unknown")


def scene_types(text: str) -> str:
    schema = json.loads(text)
    types = {name: GIVEN.get(name) or type_of(rule) for name, rule in schema["definitions"].items()}
    types["description"] = type_of(schema)
    return "".join(f"export type Scene{pascal(name)} = {type};\n" for name, type in types.items())
