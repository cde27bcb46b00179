"""Each public member of World and Match is in every binding, or has a stated stand-in."""
import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "bindings/generator"))
import description  # noqa: E402
import generate  # noqa: E402
from model import pascal, snake  # noqa: E402


def members_of(header, name):
    """By the header's lines, so that what the generator's reader misses shows."""
    text = (ROOT / header).read_text(encoding="utf-8").split(f"class {name} {{")[1].split("private:")[0]
    return set(re.findall(r"^    [\w:][^/=(]*[ *&](\w+)\(", text, re.M)) - {name}


class Reach(unittest.TestCase):
    def test_every_member_is_bound(self):
        interface, maths = generate.describe()
        self.assertEqual(interface.gaps, {})
        texts = {language: "".join(generate.outputs(language, interface, maths).values())
                 for language in ("c", "typescript", "csharp")}
        for header, name, least in (("core/include/samestep/world.hpp", "World", 170),
                                    ("netsync/include/samestep/match.hpp", "Match", 30)):
            members = members_of(header, name)
            self.assertGreater(len(members), least)
            for member in members - {"gameState", "detach"}:
                symbol = f"samestep_{snake(name)}_{snake(member)}("
                with self.subTest(f"{name}.{member}"):
                    self.assertIn(f"SS_API SsStatus {symbol}", texts["c"])
                    self.assertIn(f"wasm._{symbol}", texts["typescript"])
                    self.assertRegex(texts["csharp"], rf"public .* {pascal(member)}\b.*Native\.{re.escape(symbol)}")
        self.assertLessEqual({"World.gameState", "World.detach"}, description.LEFT_OUT.keys())

    def test_a_member_that_cannot_cross_is_a_gap(self):
        header = "namespace samestep { template <Number R> void mark(World<R>& world, Pen pen); }"
        interface, _ = generate.describe(header)
        self.assertEqual(list(interface.gaps), ["World.mark"])


if __name__ == "__main__":
    unittest.main()
