"""Makes the NuGet package and the Unity package's folder. Usage: pack.py VERSION RUNTIMES_FOLDER OUTPUT_FOLDER"""
import json
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Unity's names for the system, the player and the processor.
PLATFORMS = {"linux-x64": ("Linux", "Linux64", "x86_64"), "linux-arm64": ("Linux", "EmbeddedLinux", "ARM64"),
             "win-x64": ("Windows", "Win64", "x86_64")}


def importer_of(runtime: str) -> str:
    system, player, cpu = PLATFORMS[runtime]
    entries = [("Any: ", 0, ""), ("Editor: Editor", int(cpu == "x86_64"), f"CPU: {cpu}, OS: {system}"),
               (f"{'Standalone' if cpu == 'x86_64' else player}: {player}", 1, f"CPU: {cpu}")]
    return "PluginImporter:\n  serializedVersion: 2\n  platformData:\n" + "".join(
        f"  - first:\n      {key}\n    second:\n      enabled: {enabled}\n      settings: {{{settings}}}\n"
        for key, enabled, settings in entries)


def pack_unity(version: str, runtimes: Path, package: Path) -> None:
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(HERE / "Samestep", package / "Runtime", ignore=shutil.ignore_patterns("*.csproj"))
    for runtime in runtimes.iterdir():
        shutil.copytree(runtime / "native", package / "Plugins" / runtime.name)
    shutil.copy(HERE.parents[1] / "LICENSE", package / "LICENSE.md")
    shutil.copy(HERE.parents[1] / "docs/csharp.md", package / "README.md")
    manifest = {"name": package.name, "version": version, "displayName": "samestep", "unity": "2022.3",
                "license": "MIT",
                "description": "Deterministic 3D physics with rollback, replays and lockstep"}
    assembly = {"name": "Samestep", "allowUnsafeCode": True, "noEngineReferences": True}
    (package / "package.json").write_text(json.dumps(manifest, indent=2))
    (package / "Runtime/Samestep.asmdef").write_text(json.dumps(assembly, indent=2))
    # Unity ignores a file of an installed package that has no .meta, and its id has to stay the same.
    for path in list(package.rglob("*")):
        guid = uuid.uuid5(uuid.NAMESPACE_URL, path.relative_to(package.parent).as_posix()).hex
        rest = importer_of(path.parent.name) if path.parent.name in PLATFORMS else "folderAsset: yes\n" * path.is_dir()
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{rest}")


def main(version: str, runtimes: str, output: str) -> None:
    subprocess.run(["dotnet", "pack", HERE / "Samestep", "-c", "Release", "-o", output,
                    f"-p:Version={version}", "-v", "q",
                    f"-p:Runtimes={Path(runtimes).resolve()}", "--disable-build-servers"], check=True)
    pack_unity(version, Path(runtimes), Path(output, "com.samestep.physics"))


if __name__ == "__main__":
    main(*sys.argv[1:])
