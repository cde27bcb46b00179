"""Matches between real processes, over UDP on loopback.

loopback.py peers PROGRAM OTHER    OTHER may be another build, behind an emulator's command line
loopback.py faults PROGRAM
loopback.py game PROGRAM KICKABOUT
"""
import json
import os
import re
import shlex
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

Process = subprocess.Popen[str]
cleanup = ExitStack()


def expect(condition: bool, what: object) -> None:
    if not condition:
        sys.exit(f"unexpected: {what}")


def start(program: str, *arguments: object) -> Process:
    command = [program] if Path(program).exists() else shlex.split(program)
    process = subprocess.Popen([*command, *map(str, arguments)], text=True, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               env={**os.environ, "SAMESTEP_SECRET": "only for this test"})
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def finish(process: Process, status: int = 0) -> str:
    out, err = process.communicate(timeout=120)
    expect(process.returncode == status, f"exit {process.returncode}: {err}")
    return out if status < 2 else err


def report(process: Process, status: int = 0) -> dict[str, Any]:
    return json.loads(finish(process, status))


def address_of(host: Process) -> str:
    line = host.stderr.readline() if host.stderr else ""
    found = re.search(r"127\.0\.0\.1:\d+", line)
    return found[0] if found else sys.exit(f"the host said: {line}")


def write_scene(path: Path, kick: int = 3) -> Path:
    def body(name: str, shape: dict[str, Any], position: list[float]) -> dict[str, Any]:
        return {"name": name, "position": position, "mass": 3, "colliders": [{"shape": shape}]}

    balls = [body(f"p{i}", {"type": "sphere", "radius": 0.5}, [2 * i - 1, 0.5, -1]) for i in range(2)]
    crates = [body(f"b{i}", {"type": "box", "size": [0.6] * 3}, [i % 2 - 0.5, 0.4 + i // 2 * 0.7, 0]) for i in range(4)]
    floor = {"motion": "static", "colliders": [{"shape": {"type": "plane"}}]}
    path.write_text(json.dumps({"ticks": 90, "bodies": [floor, *balls, *crates],
                                "players": [{"body": f"p{i}", "force": 60} for i in range(2)],
                                "commands": [{"tick": 20, "type": "impulse", "body": "b0", "impulse": [0, kick, 0]}]}))
    return path


def peers(folder: Path, program: str, other: str) -> None:
    scene = write_scene(folder / "scene.json")
    for math in ("fixed", "float"):
        flags = [scene, "--math", math, "--bots", 5, "--json"]
        offline = report(start(program, "run", *flags, "--hashes", folder / "run.txt"))["hash"]
        host = start(program, "peer", *flags, "--host", 0, "--input-delay", 0, "--timeout", 30, "--hashes", folder / "host.txt")
        guest = start(other, "peer", *flags, "--join", address_of(host), "--player", 1, "--record", folder / "guest.ssr")
        results = [report(host), report(guest), report(start(program, "verify", folder / "guest.ssr", "--json"))]
        expect({(result["ticks"], result["hash"]) for result in results} == {(90, offline)}, results)
        finish(start(program, "diff", folder / "run.txt", folder / "host.txt"))
        print(f"{math}: both peers ended on {offline}, after {results[0]['rollbacks']} and {results[1]['rollbacks']} rollbacks")


def faults(folder: Path, program: str) -> None:
    scene, flags = write_scene(folder / "scene.json"), ["--bots", 5, "--json"]
    host = start(program, "peer", scene, *flags, "--host", 0, "--timeout", 30, "--record", folder / "host.ssr")
    flags += ["--join", address_of(host), "--player", 1]
    said = finish(start(program, "peer", write_scene(folder / "other.json", kick=4), *flags), 2)
    expect("the scene differs" in said, said)
    guest = start(program, "peer", scene, *flags, "--inject-desync", 30, "--record", folder / "guest.ssr")
    for found in (report(host, 1)["desync"], report(guest, 1)["desync"]):
        expect((found["tick"], found["body"], found["field"]) == (30, "p0", "position.x"), found)
    expect(report(start(program, "diff", folder / "host.ssr", folder / "guest.ssr", "--json"), 1)["tick"] == 30, "the diff")


def game(folder: Path, program: str, kickabout: str) -> None:
    said = finish(start(kickabout, "--fast", "--seconds", 30, "--record", folder / "offline.ssr"))
    verified = report(start(program, "verify", folder / "offline.ssr", "--json"))
    expect(verified["ticks"] == 1800 and int(verified["hash"], 16) == int(said.split()[-1], 16), said)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    host = start(kickabout, "--host", port, "--seconds", 1)
    guest = start(kickabout, "--join", address_of(host))
    said = finish(host)
    expect(said == finish(guest) and "after 60 ticks" in said, said)


with tempfile.TemporaryDirectory() as scratch, cleanup:
    {"peers": peers, "faults": faults, "game": game}[sys.argv[1]](Path(scratch), *sys.argv[2:])
