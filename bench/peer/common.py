"""Running programs and printing tables."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
SCENES = ("pyramid", "pyramids", "pile", "rocks", "net", "ragdolls", "city", "arena", "barrels", "tables", "carts", "cars", "duel", "valley")
PATHS = ("float", "fixed")


class Failure(Exception):
    """The race cannot go on, or would not be fair."""


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False, cwd=ROOT)
    if done.returncode != 0:
        raise Failure(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def run_benchmarks(program: Path, pattern: str) -> list[Json]:
    """The results of those of a Google Benchmark program whose names match."""
    results: list[Json] = json.loads(run(program, "--benchmark_format=json", f"--benchmark_filter={pattern}"))["benchmarks"]
    for result in results:
        if result.get("error_occurred"):
            raise Failure(f"{result['name']}: {result['error_message']}")
    return results


def with_peak(build: Path, scene: Path, path: str) -> Json:
    """A run's result, with the most memory that it took in `peakBytes`."""
    # GNU time, because a child of this process would start with this process's peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        result = json.loads(run("time", "-f", "%M", "-o", peak.name, build / "samestep", "run", scene, "--json", "--math", path))
        return {**result, "peakBytes": 1024 * int(peak.read())}


def scene_file(build: Path, name: str) -> Path:
    return build / "bench/scenes" / f"{name}.json"


def print_row(*cells: str, heading: bool = False) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
    if heading:
        print("|---" * len(cells) + "|")
