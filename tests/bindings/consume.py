"""Installs the built packages outside the checkout, as a user would, and runs the C# tests and a three-way match.

Usage: consume.py PACKAGES_FOLDER CPP_HOST. It needs dotnet, mono and npm on the path.
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  <TreatWarningsAsErrors>true</TreatWarningsAsErrors><UseAppHost>false</UseAppHost></PropertyGroup>
  <ItemGroup><PackageReference Include="Samestep" Version="*" /></ItemGroup>
</Project>"""


def run(*command, **options):
    subprocess.run(command, check=True, timeout=600, **options)


def build_dotnet(source, packages, scratch):
    folder = scratch / source.stem
    folder.mkdir()
    shutil.copy(source, folder)
    (folder / f"{source.stem}.csproj").write_text(PROJECT)
    run("dotnet", "build", "-c", "Release", "-o", "out", "--source", packages, "--packages", scratch / "cache",
        "-v", "q", "--disable-build-servers", cwd=folder)
    return ["dotnet", folder / "out" / f"{source.stem}.dll"]


def build_mono(source, packages, scratch):
    """From the Unity package's sources, in the version of C# that Unity has, against Mono's own class library."""
    sdk = subprocess.check_output(["dotnet", "--list-sdks"], text=True).splitlines()[-1].rstrip("]").split(" [")
    unity = packages / "com.samestep.physics"
    profile = Path(shutil.which("mono")).resolve().parents[1] / "lib/mono/4.5"
    program = scratch / f"{source.stem}.exe"
    run("dotnet", Path(sdk[1], sdk[0], "Roslyn/bincore/csc.dll"), "-nologo", "-unsafe", "-langversion:9", "-optimize",
        *(f"-r:{profile / name}.dll" for name in ("mscorlib", "System", "System.Core")), f"-out:{program}", source,
        *unity.glob("Runtime/**/*.cs"))
    shutil.copy(unity / "Plugins/linux-x64/libsamestep_c.so", scratch)
    return ["mono", program]


def build_node(source, packages, scratch):
    (scratch / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--offline", "--no-audit", "--no-fund", "--silent", max(packages.glob("samestep-*.tgz")),
        cwd=scratch)
    run(ROOT / "node_modules/.bin/esbuild", source, "--log-level=warning", f"--outfile={scratch / 'game.js'}")
    return ["node", scratch / "game.js"]


def play(host_program, guests):
    options = {"stdout": subprocess.PIPE, "text": True, "env": {**os.environ, "SAMESTEP_SECRET": "three ways"}}
    peers = [subprocess.Popen([host_program], **options)]
    try:
        port = peers[0].stdout.readline().strip()
        peers += [subprocess.Popen([*guest, port], **options) for guest in guests]
        results = [peer.communicate(timeout=60)[0].split() for peer in peers]
    finally:
        for peer in peers:
            peer.kill()
    print(*results, sep="\n")
    assert [peer.returncode for peer in peers] == [0, 0, 0]
    assert results[0] == results[1] == results[2] and int(results[0][1], 16) != 0 and int(results[0][2]) > 0


def main(packages, host):
    packages, game = Path(packages).resolve(), ROOT / "examples/scramble"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        typescript = build_node(game / "scramble.ts", packages, scratch)
        for build in (build_dotnet, build_mono):
            run(*build(ROOT / "tests/bindings/LibraryTest.cs", packages, scratch))
            play(host, [build(game / "Scramble.cs", packages, scratch), typescript])


if __name__ == "__main__":
    main(*sys.argv[1:])
