"""Holds the manual to the code. Usage: snippets.py extract FOLDER | check | run BUILD_FOLDER"""
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The tutorial's C++ and all the CMake are quoted from these, which other tests build.
QUOTED = [*(ROOT / "examples/kickabout").iterdir(), ROOT / "tests/netsync/example_test.cpp",
          ROOT / "tests/packages/consumer/CMakeLists.txt"]


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def extract(folder: str) -> None:
    """A page's snippets go into one function, each in the scope of those before it."""
    code = '#include "tests/docs/surroundings.hpp"\nnamespace samestep::manual {\nusing namespace literals;\n'
    for number, page in enumerate(PAGES[1:]):
        snippets = [] if page.name == "tutorial.md" else blocks(page, "cpp")
        body = "".join("{\n" + re.sub(r"#include.*", "", snippet) for snippet in snippets) + "}" * len(snippets)
        code += f'#line 1 "{page.name}"\nvoid page{number}() {{{body}}}\n'
    Path(folder, "snippets.cpp").write_text(code + "}\n", encoding="utf-8")
    Path(folder, "readme.cpp").write_text(blocks(PAGES[0], "cpp")[0], encoding="utf-8")


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def check() -> None:
    code = "".join("".join(path.read_text(encoding="utf-8").split()) for path in QUOTED)
    quotations = blocks(ROOT / "docs/tutorial.md", "cpp") + [block for page in PAGES for block in blocks(page, "cmake")]
    faults = [f"not in the code:\n{block}" for block in quotations if "".join(block.split()) not in code]
    dev_commands = re.findall(r"^run_(\w+)\(\)", (ROOT / "dev").read_text(encoding="utf-8"), re.M)
    for page in PAGES:
        text = re.sub(r"```cpp.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
        faults += [f"{page.name}: no ./dev {name}" for name in re.findall(r"\./dev ([a-z]+)", text) if name not in dev_commands]
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                faults.append(f"{page.name}: the link to {file}#{anchor} leads nowhere")
    if faults or not quotations:
        sys.exit("\n".join(faults))


def run(build: str) -> None:
    """Every line that calls the program, in a folder with the files that the manual speaks of."""
    with tempfile.TemporaryDirectory() as scratch, socket.socket(type=socket.SOCK_DGRAM) as probe:
        def start(line: str) -> subprocess.Popen[bytes]:
            words = shlex.split(line, comments=True)
            return subprocess.Popen([str(Path(build, Path(words[0]).name)), *words[1:]], cwd=scratch, stdout=subprocess.DEVNULL)

        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
        probe.close()
        shutil.copytree(ROOT / "examples/scenes", Path(scratch, "examples/scenes"))
        shutil.copy(ROOT / "tests/platforms/corpus/yard.gltf", Path(scratch, "level.gltf"))
        Path(scratch, "replays").mkdir()
        assert start("samestep run examples/scenes/first.json --ticks 6000 --record match.ssr --hashes linux.txt").wait() == 0
        for name in ("host.ssr", "guest.ssr", "old.ssr", "replays/a.ssr", "replays/b.ssr"):
            shutil.copy(Path(scratch, "match.ssr"), Path(scratch, name))
        shutil.copy(Path(scratch, "linux.txt"), Path(scratch, "windows.txt"))
        lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()
                 if re.match(r"(build/)?samestep |build/kickabout --bot", line)]
        # Peers need each other, and play in real time.
        for line in [line for line in lines if " peer " not in line]:
            assert start(line).wait() == 0, line
        peers = [start(line.replace("7000", port) + " --ticks 30") for line in lines if " peer " in line]
        assert [peer.wait() for peer in peers] == [0, 0]


{"extract": extract, "check": check, "run": run}[sys.argv[1]](*sys.argv[2:])
