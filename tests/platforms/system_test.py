"""What Windows does differently: the encoding of paths, and the errors of sockets.

Usage: system_test.py BUILD_FOLDER [RUNNER]
"""
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
RUNNER = shlex.split(" ".join(sys.argv[2:]))
# No legacy code page has all of these letters. platform_probe has the name compiled in.
SCENE = "größe-場景.json"


class SystemTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        ball = {"name": "ball", "colliders": [{"shape": {"type": "sphere", "radius": 0.5}}]}
        scene = {"ticks": 7, "bodies": [ball], "players": [{"body": "ball", "force": 1}] * 2}
        (self.folder / SCENE).write_text(json.dumps(scene))

    def call(self, name, *arguments, status=0):
        program = next(path for path in (BUILD / name, BUILD / f"{name}.exe") if path.is_file())
        done = subprocess.run([*RUNNER, program, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8",
                              timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_the_library_opens_a_utf8_path(self):
        self.assertEqual(self.call("platform_probe", "fixed", "utf8").strip(), "7")

    def test_the_program_writes_and_reads_utf8_paths(self):
        (self.folder / "папка").mkdir()
        played = self.call("samestep", "run", SCENE, "--json", "--record", "папка/再生.ssr", "--hashes", "папка/é.txt")
        self.assertEqual(sorted(os.listdir(self.folder / "папка")), ["é.txt", "再生.ssr"])
        verified = self.call("samestep", "verify", "папка/再生.ssr", "--json")
        self.assertEqual(json.loads(verified)["hash"], json.loads(played)["hash"])
        self.assertIn("再生.ssr", self.call("samestep", "verify", "папка"))

    def test_a_missing_file_is_named_in_utf8(self):
        self.assertIn("無い.json: cannot be read", self.call("samestep", "run", "無い.json", status=2))

    def test_a_port_that_is_taken_is_reported_with_the_cause(self):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as holder:
            holder.bind(("127.0.0.1", 0))
            port = holder.getsockname()[1]
            said = self.call("samestep", "peer", SCENE, "--bots", "1", "--host", str(port), status=2)
        self.assertRegex(said, rf"cannot listen on 127\.0\.0\.1:{port}: .*(in use|one usage|10048)")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
