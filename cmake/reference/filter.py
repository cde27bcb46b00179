#!/usr/bin/env python3
"""Prints a header as Doxygen should see it. Every line keeps its number, so that warnings point at the source."""
import re
import sys
from pathlib import Path

COMMENTED_LINE = re.compile(r"^((?: *///.*\n)+| */\*\*.*\*/\n)(.*;)$", re.MULTILINE)
BRACKETS = re.compile(r"\([^()]*\)|<[^<>]*>|\{[^{}]*\}")


def declares_several(line: str) -> bool:
    while BRACKETS.search(line):
        line = BRACKETS.sub("", line)
    return "," in line


def share_comment(found: re.Match[str]) -> str:
    """Doxygen gives the comment on `R lower, upper;` to the first name alone, unless the two are in a group."""
    return f"/**@{{*/ {found[0]} /**@}}*/" if declares_several(found[2]) else found[0]


def main() -> None:
    text = COMMENTED_LINE.sub(share_comment, Path(sys.argv[1]).read_text(encoding="utf-8"))
    # The comment at the top describes the file. Without @file, Doxygen would skip its global names in silence.
    top = re.match(r"(?://.*\n)+", text)
    if top:
        text = r"/** @file \ilinebr" + re.sub(r"(?m)^//", "", top[0].rstrip()) + " */\n" + text[top.end():]
    sys.stdout.buffer.write(text.encode())


if __name__ == "__main__":
    main()
