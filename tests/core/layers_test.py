"""Keeps the order of core's folders, and keeps later modules out of its sources."""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop(1))
LAYERS = ["store", "codec", "bodies", "contacts", "features", "world", "ragdoll"]
ABOVE_CORE = {"frames", "scene", "replay", "netsync", "bindings", "viewer", "tools", "examples"}


def allowed(source, header):
    """Whether one file may include another. Both are paths from the root."""
    own, other = source.split("/"), header.split("/")
    if own[0] in ABOVE_CORE:
        return other[:2] not in (["core", "src"], ["solver", "src"], ["math", "src"])
    if other[:2] != ["core", "src"]:
        return other[0] not in ABOVE_CORE
    if own[:2] != ["core", "src"]:
        return False
    if own[2] == other[2] == "features":
        return own[3] == other[3]
    return LAYERS.index(other[2]) <= LAYERS.index(own[2])


def includes():
    for module in sorted(ABOVE_CORE | {"math", "support", "solver", "core"}):
        for path in (ROOT / module).rglob("*"):
            if path.suffix in (".cpp", ".hpp", ".h", ".c"):
                for header in re.findall(r'^#include "(.+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
                    yield path.relative_to(ROOT).as_posix(), header


class Layers(unittest.TestCase):
    def test_the_rule_refuses_each_wrong_direction(self):
        self.assertTrue(allowed("core/src/contacts/a.cpp", "core/src/bodies/b.hpp"))
        self.assertFalse(allowed("core/src/bodies/a.cpp", "core/src/contacts/b.hpp"))
        self.assertFalse(allowed("core/src/features/soft/a.cpp", "core/src/features/joints/b.hpp"))
        self.assertFalse(allowed("viewer/src/a.cpp", "solver/src/shapes/b.hpp"))
        self.assertFalse(allowed("solver/src/a.cpp", "core/src/store/b.hpp"))

    def test_the_sources_keep_to_it(self):
        found = list(includes())
        self.assertGreater(len(found), 300)
        self.assertEqual([pair for pair in found if ".." in pair[1] or not allowed(*pair)], [])


if __name__ == "__main__":
    unittest.main()
