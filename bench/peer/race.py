#!/usr/bin/env python3
"""Builds samestep and a runner for Jolt Physics, races them, and prints the tables of docs/performance.md."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Optional, Sequence

import breakdown
import chart
from common import PATHS, ROOT, SCENES, Failure, Json, print_row, run, run_benchmarks, scene_file

JOLT_PACKAGE = "jolt-physics=5.5.0"
ROLLBACK_TICKS = 8
# Metres that a body may sink from where it started, in the scenes that should hold their shape.
MOST_SAG = {"pyramid": 0.5, "pyramids": 0.5, "net": 3.0}
# No ground in the other scenes is as low as this.
BELOW_GROUND = -1.0


def build_samestep(build: Path) -> None:
    if not (build / "CMakeCache.txt").exists():
        run("cmake", "--preset", "release", "-B", build)
    run("cmake", "--build", build, "--target", "samestep", "rollback_bench", "bench_scenes")


def build_jolt_run(build: Path, prefix: Optional[Path]) -> Optional[Path]:
    if prefix is None:
        prefix = build / "jolt"
        if not (prefix / "include/Jolt").exists():
            if shutil.which("micromamba") is None:
                print("Going on without Jolt: install micromamba, which fetches it, or name one with --jolt", file=sys.stderr)
                return None
            run("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", JOLT_PACKAGE)
    folder = build / "peer"
    # Jolt's name for the build that games ship: its Release has a profiler and a debug renderer.
    run("cmake", "-S", ROOT / "bench/peer", "-B", folder, "-DCMAKE_BUILD_TYPE=Distribution",
        "-DCMAKE_CXX_FLAGS_DISTRIBUTION=-O2", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder / "jolt_run"


def check_outcome(scene: Path, engine: str, bodies: Json) -> None:
    """Speed counts only if the scene did what it should."""
    starts = {body["name"]: body["position"][1] for body in json.loads(scene.read_text())["bodies"] if "name" in body}
    for name, start in starts.items():
        height = bodies[name]["position"][1]
        lowest = start - MOST_SAG[scene.stem] if scene.stem in MOST_SAG else BELOW_GROUND
        if not height >= lowest:
            raise Failure(f"in {scene.stem} on {engine}, '{name}' ended at a height of {height:.2f} m")
    if scene.stem not in MOST_SAG and all(bodies[name]["position"][1] >= start for name, start in starts.items()):
        raise Failure(f"in {scene.stem} on {engine}, nothing fell")


class Race:
    def __init__(self, build: Path, jolt_run: Optional[Path], runs: int) -> None:
        self.build, self.jolt_run, self.runs = build, jolt_run, runs

    def time_steps(self, scene: Path, threads: int) -> dict[str, float]:
        """Milliseconds a tick for each engine. They take turns, so that a busy spell does not fall on one alone."""
        commands = {path: (self.build / "samestep", "run", scene, "--json", "--math", path) for path in PATHS}
        if self.jolt_run:
            commands["Jolt"] = (self.jolt_run, scene)
        rounds = [{engine: json.loads(run(*command, "--threads", threads)) for engine, command in commands.items()}
                  for _ in range(self.runs)]
        if self.jolt_run:
            check_outcome(scene, "Jolt", rounds[0]["Jolt"]["bodies"])
        with tempfile.TemporaryDirectory() as folder:
            trace = Path(folder, "trace.jsonl")
            for path in PATHS:
                run(*commands[path], "--trace", trace, "--trace-every", rounds[0][path]["ticks"])
                check_outcome(scene, path, json.loads(trace.read_text().splitlines()[-1])["bodies"])
        return {engine: min(each[engine]["msPerTick"] for each in rounds) for engine in commands}

    def steps_alone(self, names: Sequence[str], threads: int) -> None:
        print_row(f"ms a tick, threads: {threads}", "Float", "Fixed", heading=True)
        for name in names:
            times = self.time_steps(scene_file(self.build, name), threads)
            print_row(f"`{name}`", *(f"{times[path]:.3f}" for path in PATHS))

    def steps(self, names: Sequence[str], threads: int) -> None:
        print_row(f"ms a tick, threads: {threads}", "Jolt", "Float", "Fixed", "Jolt / Float", "Jolt / Fixed", heading=True)
        ratios: dict[str, list[float]] = {path: [] for path in PATHS}
        for name in names:
            times = self.time_steps(scene_file(self.build, name), threads)
            for path in PATHS:
                ratios[path].append(times["Jolt"] / times[path])
            print_row(f"`{name}`", *(f"{times[engine]:.3f}" for engine in ("Jolt", *PATHS)),
                      *(f"{ratios[path][-1]:.2f}" for path in PATHS))
        print_row("Geometric mean", "", "", "", *(f"{statistics.geometric_mean(ratios[path]):.2f}" for path in PATHS))
        if tuple(names) == SCENES and threads == 1:
            by_scene = {name: {path: ratios[path][row] for path in PATHS} for row, name in enumerate(names)}
            (ROOT / "docs/race.svg").write_text(chart.draw(by_scene))

    def time_rollback(self) -> dict[tuple[str, str], Json]:
        """Seconds, by scene and engine, from the run in which going back was quickest."""
        found: dict[tuple[str, str], list[Json]] = {}
        for _ in range(self.runs):
            for result in run_benchmarks(self.build / "bench/rollback_bench", "^rollback/"):
                _, name, path, *_ = result["name"].split("/")
                found.setdefault((name, path), []).append(result)
            for name in ("arena", "city"):
                result = json.loads(run(self.jolt_run, scene_file(self.build, name), "--rollback", ROLLBACK_TICKS))
                found.setdefault((name, "Jolt"), []).append(result)
        return {key: min(results, key=lambda each: each["rollback"]) for key, results in found.items()}

    def rollback(self) -> None:
        times = self.time_rollback()
        print_row("µs", "Save", "Restore", "Jolt's sum / this sum", "The two calls alone",
                  f"Back {ROLLBACK_TICKS} ticks and forward again, with nothing reused", heading=True)
        for name in ("arena", "city"):
            jolt = times[name, "Jolt"]
            for engine in ("Jolt", *PATHS):
                own = times[name, engine]
                calls = own.get("saveCall", own["save"]) + own.get("restoreCall", own["restore"])
                print_row(f"`{name}`, {engine.capitalize()}", f"{1e6 * own['save']:.1f}", f"{1e6 * own['restore']:.1f}",
                          f"{(jolt['save'] + jolt['restore']) / (own['save'] + own['restore']):.1f}",
                          f"{1e6 * calls:.1f}", f"{1e6 * own['rollback']:.0f}")
        print()
        costs = ("step", "hash", "save", "restore")
        print_row("µs in `town`, in `city`, and their ratio", *(cost.capitalize() for cost in costs), heading=True)
        for path in PATHS:
            pairs = ((1e6 * times["town", path][cost], 1e6 * times["city", path][cost]) for cost in costs)
            print_row(path.capitalize(), *(f"{small:.1f}, {large:.1f}: {large / small:.2f}" for small, large in pairs))


def main() -> int:
    parts = (*SCENES, "rollback", *breakdown.TABLES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: up to rollback)")
    parser.add_argument("--threads", type=int, default=1, help="for the scenes; rollback uses one (default: 1)")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts (default: 3)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="samestep's build folder")
    parser.add_argument("--jolt", type=Path, metavar="PREFIX", help=f"a Distribution build of Jolt (default: fetch {JOLT_PACKAGE})")
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in parts]:
        parser.error(f"no part '{unknown[0]}'; there are {', '.join(parts)}")
    if min(options.runs, options.threads) < 1:
        parser.error("--runs and --threads must be 1 at least")
    chosen, build = options.parts or (*SCENES, "rollback"), options.build.resolve()
    try:
        print("Building...", file=sys.stderr)
        build_samestep(build)
        race = Race(build, build_jolt_run(build, options.jolt and options.jolt.resolve()), options.runs)
        if scenes := [part for part in chosen if part in SCENES]:
            (race.steps if race.jolt_run else race.steps_alone)(scenes, options.threads)
            print()
        if "rollback" in chosen and race.jolt_run:
            race.rollback()
        for part in chosen:
            if part in breakdown.TABLES:
                print()
                breakdown.TABLES[part](build, options.runs)
    except (Failure, OSError) as failure:
        print(f"race.py: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
