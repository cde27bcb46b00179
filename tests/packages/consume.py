"""Uses the project from outside its checkout. Usage: consume.py installed|archive|fetched BUILD_FOLDER"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENE = ROOT / "examples/scenes/first.json"
BUILD = Path(sys.argv[2]).resolve()


def run(*command: object, **environment: str) -> str:
    done = subprocess.run([str(word) for word in command], env=os.environ | environment, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout}")
    return done.stdout


def check_consumer(program: str) -> None:
    expected = json.loads(run(BUILD / "samestep", "run", SCENE, "--math", "fixed", "--ticks", 60, "--json"))["hash"]
    found = run(program, SCENE, "consumer.ssr").strip()
    assert found == expected, f"{program} ends on {found}, and the program on {expected}"
    run(BUILD / "samestep", "verify", "consumer.ssr")


def build_consumer(*flags: str) -> None:
    shutil.copytree(ROOT / "tests/packages/consumer", "source")
    shutil.copy(ROOT / "examples/c/bounce.c", "source")
    run("cmake", "-S", "source", "-B", "built", "-G", "Ninja", *flags)
    run("cmake", "--build", "built")
    check_consumer("built/consumer")


def installed() -> None:
    run("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved").resolve()
    build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")
    run("built/bounce")
    folder = next(prefix.rglob("pkgconfig"))
    for package, compiler, source in (("samestep", ["c++", "-std=c++20"], "main.cpp"), ("samestep-c", ["cc"], "bounce.c")):
        flags = run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=str(folder)).split()
        run(*compiler, f"source/{source}", *flags, "-o", package)
    check_consumer("./samestep")
    run("./samestep-c", LD_LIBRARY_PATH=str(folder.parent))


def archive() -> None:
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
    shutil.unpack_archive(next(Path().glob("*.tar.gz")), "unpacked")
    top = next(Path("unpacked").iterdir())
    program = top / "bin/samestep"
    run(program, "run", top / "share/samestep/scenes/demo.json", "--bots", 1, "--record", "demo.ssr")
    run(program, "verify", "demo.ssr")
    run(program, "view", "demo.ssr", "-o", "demo.html")
    assert "<canvas" in Path("demo.html").read_text(encoding="utf-8")
    if shutil.which("dpkg-shlibdeps"):
        package = next(Path().glob("*.deb"))
        assert "./usr/bin/samestep" in run("dpkg-deb", "--contents", package)
        assert "libstdc++" in run("dpkg-deb", "--field", package, "Depends")


def fetched() -> None:
    """From a repository made of the working tree, so that it tests what is about to be committed."""
    shutil.copytree(ROOT, "origin", ignore=shutil.ignore_patterns("build", "build-*", "node_modules", ".git"))
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=All")
    build_consumer(f"-DSAMESTEP_GIT={Path('origin').resolve().as_uri()}", "-DSAMESTEP_UNITY=ON",
                   "-DSAMESTEP_QUICK=ON")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    {"installed": installed, "archive": archive, "fetched": fetched}[sys.argv[1]]()
    os.chdir(ROOT)
