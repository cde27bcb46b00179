"""Plays the corpus on one build, on both number paths, and compares every tick with the golden hashes."""

import argparse
import hashlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

HERE = Path(__file__).resolve().parent
NUMBER_PATHS = ("fixed", "float")
TIMEOUT_SECONDS = 600
# A golden file is the SHA-256 of all the hashes, which decides, and then so many digits of each, which name the tick.
DIGITS_KEPT = 4


class Mismatch(Exception):
    """A build did not show that it gives the right bits."""


@dataclass(frozen=True)
class Build:
    folder: Path
    runner: Sequence[str] = ()

    def call(self, program: str, *arguments: Union[str, Path]) -> str:
        found = [path for suffix in ("", ".exe", ".js") if (path := self.folder / (program + suffix)).is_file()]
        if not found:
            raise Mismatch(f"{self.folder} has no {program}")
        command = [*self.runner, str(found[0]), *map(str, arguments)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Mismatch(f"{shlex.join(command)}: {error}") from error
        if done.returncode != 0:
            raise Mismatch(f"{shlex.join(command)} exited with {done.returncode}: {done.stderr.strip()[-1000:]}")
        return done.stdout


@dataclass(frozen=True)
class Case:
    """A scene of the corpus or, without one, the math module alone."""

    scene: Optional[Path]
    math: str

    @property
    def name(self) -> str:
        return f"{self.scene.stem if self.scene else 'numbers'}.{self.math}"


def read(path: Path) -> str:
    if not path.is_file():
        raise Mismatch(f"{path.name} is missing")
    return path.read_text(encoding="utf-8", errors="replace")


def parse_hashes(text: str, first_tick: int = 0) -> list[str]:
    lines = text.splitlines()
    if not lines:
        raise Mismatch("the output is empty")
    for tick, line in enumerate(lines, first_tick):
        if not re.fullmatch(f"{tick} [0-9a-f]{{16}}", line):
            raise Mismatch(f"tick {tick} is not a hash: {line!r}")
    return [line[-16:] for line in lines]


def condense(hashes: list[str]) -> list[str]:
    return [hashlib.sha256("".join(hashes).encode()).hexdigest(), *(hash[:DIGITS_KEPT] for hash in hashes)]


def expect_equal(what: str, actual: Sequence[object], expected: Sequence[object], first_tick: int = 0) -> None:
    for tick, (got, wanted) in enumerate(zip(actual, expected), first_tick):
        if got != wanted:
            raise Mismatch(f"{what}: tick {tick} differs")
    if len(actual) != len(expected):
        raise Mismatch(f"{what}: {len(actual)} ticks instead of {len(expected)}")


def expect_golden(hashes: list[str], golden: Path) -> None:
    actual, expected = condense(hashes), read(golden).split()
    expect_equal("against the golden hashes", actual[1:], expected[1:])
    if actual != expected:
        raise Mismatch("against the golden hashes: the later digits of some tick differ")


def play(build: Build, case: Case, out: Path) -> list[str]:
    """Returns the hashes, and leaves a scene's trace, replay and half-way state in `out`."""
    if not case.scene:
        return parse_hashes(build.call("platform_probe", case.math, "numbers"))
    out.mkdir()
    files = ["--hashes", out / "hashes", "--trace", out / "trace", "--record", out / "replay.ssr"]
    build.call("samestep", "run", case.scene, "--math", case.math, "--bots", "1", *files)
    build.call("platform_probe", case.math, "save", case.scene, out / "state")
    return parse_hashes(read(out / "hashes"))


def expect_to_read(reader: Build, case: Case, written: Path, hashes: list[str]) -> None:
    """`reader` has to get `hashes` from the replay and from the state that another build has written."""
    assert case.scene
    reader.call("samestep", "verify", written / "replay.ssr", "--hashes", written / "verified")
    expect_equal(f"the {written.name}'s replay", parse_hashes(read(written / "verified")), hashes)
    half = (len(hashes) - 1) // 2
    resumed = reader.call("platform_probe", case.math, "resume", case.scene, written / "state")
    expect_equal(f"the {written.name}'s state", parse_hashes(resumed, half), hashes[half:], half)


def check(case: Case, target: Build, host: Optional[Build], golden: Path) -> int:
    """Returns how many hashes were equal."""
    with tempfile.TemporaryDirectory() as scratch:
        from_target, from_host = Path(scratch, "target"), Path(scratch, "host")
        hashes = play(target, case, from_target)
        expect_golden(hashes, golden / f"{case.name}.txt")
        if case.scene:
            expect_to_read(host or target, case, from_target, hashes)
        if case.scene and host:
            play(host, case, from_host)
            expect_to_read(target, case, from_host, hashes)
            # Events and the answers to queries are not state, so no hash covers them.
            expect_equal("the trace", read(from_target / "trace").splitlines(), read(from_host / "trace").splitlines())
        return len(hashes)


def check_all(cases: list[Case], target: Build, host: Optional[Build], golden: Path) -> bool:
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)) as pool:
        results = [pool.submit(check, case, target, host, golden) for case in cases]
    equal, faults = 0, []
    for case, result in zip(cases, results):
        try:
            equal += result.result()
        except Mismatch as mismatch:
            faults.append(f"{case.name}: {mismatch}")
    names = {case.name for case in cases}
    faults += [f"{path.stem}: its scene is missing" for path in sorted(golden.glob("*.txt")) if path.stem not in names]
    print("\n".join(faults) or f"{equal} hashes of {len(cases)} runs equal the golden ones")
    return not faults


def update(cases: list[Case], build: Build, golden: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        runs = {case.name: condense(play(build, case, Path(scratch, case.name))) for case in cases}
    golden.mkdir(exist_ok=True)
    for stale in golden.glob("*.txt"):
        stale.unlink()
    for name, (digest, *ticks) in runs.items():
        (golden / f"{name}.txt").write_bytes(f"{digest}\n{textwrap.fill(' '.join(ticks), 100)}\n".encode())
    print(f"Wrote the hashes of {len(runs)} runs to {golden}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with samestep and platform_probe")
    parser.add_argument("--runner", type=shlex.split, default=[], help="the emulator that starts them")
    parser.add_argument("--host", type=Path, help="another build, to swap replays and states with")
    parser.add_argument("--corpus", type=Path, default=HERE / "corpus")
    parser.add_argument("--golden", type=Path, default=HERE / "golden")
    parser.add_argument("--update", action="store_true", help="rewrite the golden hashes instead of checking them")
    options = parser.parse_args()

    scenes = sorted(path.resolve() for path in options.corpus.glob("*") if path.suffix in (".json", ".gltf", ".glb"))
    if not scenes:
        parser.error(f"{options.corpus} has no scenes")
    cases = [Case(scene, math) for scene in (None, *scenes) for math in NUMBER_PATHS]
    target = Build(options.build.resolve(), options.runner)
    if options.update:
        update(cases, target, options.golden)
        return 0
    print("Lanes:", target.call("platform_probe", "float", "simd").strip())
    return 0 if check_all(cases, target, options.host and Build(options.host.resolve()), options.golden) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Mismatch as failure:
        sys.exit(str(failure))
