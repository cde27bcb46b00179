"""Fails unless each C++ snippet of the tutorial is in code that is compiled."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def squeezed(text: str) -> str:
    return "".join(text.split())


sources = [*(ROOT / "examples/kickabout").iterdir(), ROOT / "tests/netsync/example_test.cpp"]
code = squeezed("".join(path.read_text(encoding="utf-8") for path in sources))
snippets = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.S)
stale = [snippet for snippet in snippets if squeezed(snippet) not in code]
if stale or not snippets:
    sys.exit("not in the example's code:\n" + "\n".join(stale))
