"""The comparison has to fail whenever a build's output is not exactly right. Fake builds supply each kind of fault."""

import contextlib
import io
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Optional, Union

import compare

Fault = Callable[[str], Optional[str]]
GOOD = [f"{tick} {tick:04x}0123456789ab\n" for tick in range(9)]
FAULTS: dict[str, Fault] = {
    "wrong in its first digit": lambda text: text.replace("6 0006", "6 1006"),
    "wrong in its last digit": lambda text: text[:-2] + "c\n",
    "a line short": lambda text: text[: -len(GOOD[0])],
    "cut in a line": lambda text: text[:-3],
    "too long": lambda text: text + "9 00090123456789ab\n",
    "empty": lambda text: "",
    "missing": lambda text: None,
}


@dataclass(frozen=True)
class FakeBuild(compare.Build):
    """Gives the good hashes as every output, but for those that have a fault."""

    faults: dict[str, Fault] = field(default_factory=dict)

    def call(self, program: str, *arguments: Union[str, Path]) -> str:
        def output(name: str, first_tick: int = 0) -> Optional[str]:
            return self.faults.get(name, str)("".join(GOOD[first_tick:]))

        if program == "platform_probe":
            return output(str(arguments[1]), 4 if arguments[1] == "resume" else 0) or ""
        for flag, path in zip(arguments, arguments[1:]):
            if flag in ("--hashes", "--trace") and (text := output(f"{arguments[0]} {flag}")) is not None:
                Path(path).write_text(text)
        return ""


class Comparison(unittest.TestCase):
    cases = [compare.Case(None, "fixed"), compare.Case(Path("scene.json"), "fixed")]

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.good = FakeBuild(self.folder)
        with contextlib.redirect_stdout(io.StringIO()):
            compare.update(self.cases, self.good, self.folder)

    def passes(self, target: compare.Build, host: Optional[compare.Build] = None) -> bool:
        with contextlib.redirect_stdout(io.StringIO()) as self.report:
            return compare.check_all(self.cases, target, host or self.good, self.folder)

    def test_passes_on_the_right_output(self) -> None:
        self.assertTrue(self.passes(self.good))

    def test_fails_on_each_fault_in_each_output_of_the_target(self) -> None:
        for output in ("numbers", "run --hashes", "run --trace", "verify --hashes", "resume"):
            for name, fault in FAULTS.items():
                with self.subTest(f"{output} is {name}"):
                    self.assertFalse(self.passes(FakeBuild(self.folder, faults={output: fault})))

    def test_fails_when_the_host_misreads_the_targets_files(self) -> None:
        for output in ("verify --hashes", "resume"):
            for name, fault in FAULTS.items():
                with self.subTest(f"{output} is {name}"):
                    self.assertFalse(self.passes(self.good, FakeBuild(self.folder, faults={output: fault})))

    def test_names_the_scene_and_the_tick(self) -> None:
        self.passes(FakeBuild(self.folder, faults={"run --hashes": FAULTS["wrong in its first digit"]}))
        self.assertRegex(self.report.getvalue(), "scene.fixed.*tick 6 differs")

    def test_fails_when_a_program_is_missing_or_fails(self) -> None:
        self.assertFalse(self.passes(compare.Build(self.folder)))
        (self.folder / "samestep").write_text("raise SystemExit(3)")
        self.assertFalse(self.passes(compare.Build(self.folder, [sys.executable])))
        self.assertIn("exited with 3", self.report.getvalue())

    def test_fails_on_a_golden_file_that_is_empty_missing_or_left_over(self) -> None:
        golden = self.folder / "scene.fixed.txt"
        (self.folder / "gone.fixed.txt").write_text(golden.read_text())
        self.assertFalse(self.passes(self.good))
        (self.folder / "gone.fixed.txt").unlink()
        golden.write_text("")
        self.assertFalse(self.passes(self.good))
        golden.unlink()
        self.assertFalse(self.passes(self.good))


if __name__ == "__main__":
    unittest.main()
