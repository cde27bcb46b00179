"""samestep beside itself: phases, threads, memory, and the builds without SIMD lanes or for WebAssembly."""

import json
import tempfile
from pathlib import Path
from typing import Sequence

from common import PATHS, ROOT, SCENES, Failure, Json, print_row, run, scene_file

Command = Sequence[object]


def fastest(commands: Sequence[Command], runs: int) -> list[Json]:
    """Each command's quickest result. They take turns, and have to end on one hash."""
    rounds = [[json.loads(run(*command)) for command in commands] for _ in range(runs)]
    if len({result["hash"] for results in rounds for result in results}) != 1:
        raise Failure(f"the hashes differ among {commands}")
    return [min(results, key=lambda each: each["msPerTick"]) for results in zip(*rounds)]


def arguments(build: Path, name: str, path: str) -> Command:
    return ("run", scene_file(build, name), "--json", "--math", path)


def phases(build: Path, runs: int) -> None:
    results = {(name, path): fastest([(build / "samestep", *arguments(build, name, path))], runs)[0]["msPerPhase"]
               for name in SCENES for path in PATHS}
    shown = [phase for phase in results[SCENES[0], PATHS[0]] if any(each[phase] >= 0.005 for each in results.values())]
    print_row("ms a tick, Float / Fixed", *shown, heading=True)
    for name in SCENES:
        print_row(f"`{name}`", *(" / ".join(f"{results[name, path][phase]:.2f}" for path in PATHS) for phase in shown))


def threads(build: Path, runs: int) -> None:
    print_row("Two threads' speed over one's", "Float", "Fixed", heading=True)
    for name in SCENES:
        pairs = (fastest([(build / "samestep", *arguments(build, name, path), "--threads", count) for count in (1, 2)], runs)
                 for path in PATHS)
        print_row(f"`{name}`", *(f"{one['msPerTick'] / two['msPerTick']:.2f}" for one, two in pairs))


def memory(build: Path, _: int) -> None:
    print_row("", *(f"{path.capitalize()}: {figure}" for path in PATHS for figure in ("peak MB", "load ms")), heading=True)
    for name in SCENES:
        cells = []
        for path in PATHS:
            # GNU time, because a child of this process would start with this process's peak.
            with tempfile.NamedTemporaryFile("r") as peak:
                result = json.loads(run("time", "-f", "%M", "-o", peak.name, build / "samestep", *arguments(build, name, path)))
                cells += [f"{int(peak.read()) * 1024 / 1e6:.0f}", f"{1e3 * result['loadSeconds']:.0f}"]
        print_row(f"`{name}`", *cells)


def builds(build: Path, runs: int) -> None:
    programs: dict[str, Command] = {"Native": (build / "samestep",), "Scalar": (build / "samestep",)}
    for title, target in (("WebAssembly SIMD", "wasm-simd"), ("WebAssembly", "wasm")):
        script = ROOT / "build-platforms" / target / "samestep.js"
        if not script.exists():
            raise Failure(f"there is no {script}: run ./dev platforms {target}")
        programs[title] = ("node", "--no-experimental-fetch", script)
    print_row("Time over the native build's, Float / Fixed", *list(programs)[1:], heading=True)
    for name in ("pyramid", "arena", "city"):
        by_path = [fastest([(*program, *arguments(build, name, path), "--simd", "scalar" if title == "Scalar" else "auto")
                            for title, program in programs.items()], runs) for path in PATHS]
        ratios = [[result["msPerTick"] / native["msPerTick"] for result in others] for native, *others in by_path]
        print_row(f"`{name}`", *(" / ".join(f"{ratio:.1f}" for ratio in column) for column in zip(*ratios)))


TABLES = {table.__name__: table for table in (phases, threads, memory, builds)}
