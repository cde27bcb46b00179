"""Fails if a public member in Doxygen's XML has no comment. Doxygen itself lets enumerators and friends pass.

Usage: check.py XML_FOLDER
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def has_comment(node: Element) -> bool:
    parts = node.findall("briefdescription") + node.findall("detaileddescription")
    return any(text.strip() for part in parts for text in part.itertext())


def needs_comment(member: Element) -> bool:
    """Destructors, friend classes and what is defaulted or deleted have nothing to explain."""
    arguments = member.findtext("argsstring", "")
    return not (member.get("prot") != "public" or member.findtext("name", "").startswith("~")
                or (member.get("kind") == "friend" and not arguments)
                or re.search(r"= ?(default|delete)$", arguments))


def members(folder: Path) -> Iterator[tuple[str, Element]]:
    """Each with its place in the headers."""
    for path in sorted(folder.glob("*.xml")):
        compound = ElementTree.parse(path).find("compounddef")
        if compound is None or compound.get("prot") == "private":
            continue
        for member in filter(needs_comment, compound.iter("memberdef")):
            location = member.find("location")
            assert location is not None
            for node in (member, *member.iter("enumvalue")):
                yield f"{location.get('file')}:{location.get('line')}", node


def main() -> int:
    found = list(members(Path(sys.argv[1])))
    if not found:
        sys.exit(f"{sys.argv[1]} lists no members")
    missing = [f"{place}: {node.findtext('name')} has no comment" for place, node in found if not has_comment(node)]
    print("\n".join(missing) or f"All {len(found)} public members have a comment")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
