"""samestep beside itself: phases, threads, memory, size, and the builds without SIMD lanes or for WebAssembly."""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Sequence

import kinds
from common import PATHS, ROOT, SCENES, Failure, Json, print_row, run, run_benchmarks, scene_file, with_peak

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
        results = [with_peak(build, scene_file(build, name), path) for path in PATHS]
        print_row(f"`{name}`", *(f"{figure:.0f}" for each in results for figure in (each["peakBytes"] / 1e6, 1e3 * each["loadSeconds"])))


def size(build: Path, runs: int) -> None:
    def growth(results: Sequence[Json], key: str) -> float:
        fewer, more = (statistics.fmean(each[key] / count for each in results if each["bodies"] == count)
                       for count in sorted({each["bodies"] for each in results}))
        return more / fewer

    print_row("For each body, at ten times the bodies over at one, Float / Fixed", "Time", "Peak memory", heading=True)
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-B", ROOT / "bench/scenes.py", folder, "--tenfold")
        for large in sorted(Path(folder).iterdir(), reverse=True):
            # Means, with the short runs on either side of a long one: the fastest of them would be a quiet spell's.
            around = [scene_file(build, large.stem)] * 5
            by_path = [[with_peak(build, scene, path) for scene in [*around, large, *around] * runs] for path in PATHS]
            print_row(f"`{large.stem}`",
                      *(" / ".join(f"{growth(results, key):.2f}" for results in by_path) for key in ("msPerTick", "peakBytes")))
    print()
    kinds.print_growth(build, runs)


def reuse(build: Path, _: int) -> None:
    results = {tuple(result["name"].split("/")[:3]): result for result in run_benchmarks(build / "bench/rollback_bench", "^correct")}
    columns = (("correctOne", "correction"), ("correctAll", "correction"), ("correctOne", "guess"))
    print_row("Over playing the ticks once, Float / Fixed", "One body corrected", "All corrected", "The first play", heading=True)
    for name in dict.fromkeys(scene for kind, scene, path in results):
        print_row(f"`{name}`", *(" / ".join(f"{results[kind, name, path][key]:.2f}" for path in PATHS) for kind, key in columns))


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


TABLES = {table.__name__: table for table in (phases, threads, memory, size, reuse, builds)}
