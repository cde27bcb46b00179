"""Writes the repetitive layers of the bindings from the public headers.

Usage: generate.py c|typescript|csharp FOLDER. It fails if a public member has no binding and no stated reason.
"""
from __future__ import annotations

import sys
from pathlib import Path

import c
import csharp
import description
import typescript
from headers import read_headers
from model import Formula, Interface, formulas

ROOT = Path(__file__).resolve().parents[2]


def files(patterns: list[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def sources(patterns: list[str]) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in files(patterns)]


def describe(more: str = "") -> tuple[Interface, list[Formula]]:
    """`more` is read as one more header."""
    maths = read_headers(sources(description.MATHS))
    interface = Interface(read_headers([*sources(description.HEADERS + description.ADAPTERS), more]), maths)
    return interface, formulas(interface, maths)


def outputs(language: str, interface: Interface, maths: list[Formula]) -> dict[str, str]:
    if language == "typescript":
        return typescript.files(interface, maths, (ROOT / "scene/scene.schema.json").read_text(encoding="utf-8"))
    if language == "csharp":
        return csharp.files(interface, maths)
    includes = [f"<samestep/{path.name}>" for path in files(description.HEADERS)]
    includes += [f'"{path.relative_to(ROOT).as_posix()}"' for path in files(description.ADAPTERS)]
    return {"include/samestep/full.h": c.header(interface, maths), "full.cpp": c.source(interface, maths, includes)}


def main(language: str, folder: str) -> None:
    interface, maths = describe()
    faults = [f"{name} has no binding: {reason}" for name, reason in interface.gaps.items()]
    faults += [f"{name} is left out, but is not there" for name in description.LEFT_OUT.keys() - interface.excused]
    if faults:
        sys.exit("\n".join(faults))
    for name, text in outputs(language, interface, maths).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
