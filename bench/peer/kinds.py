"""For each kind of thing that a world can have many of, what ten times as many cost."""

import json
import math
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

from common import PATHS, Json, print_row, with_peak

Maker = Callable[[int], Json]

TICKS = 5
CUBE = {"type": "box", "size": [1, 1, 1]}
PEBBLE = {"type": "sphere", "radius": 0.12}
FLOOR = {"motion": "static", "colliders": [{"shape": {"type": "plane"}}]}
WHEELS = [{"position": [x, -0.3, z]} for x in (-0.6, 0.6) for z in (-0.6, 0.6)]


def grid(count: int, height: float = 0.5, spacing: float = 3) -> Iterator[tuple[int, list[float]]]:
    side = math.ceil(math.sqrt(count))
    for index in range(count):
        yield index, [spacing * (index % side - side / 2), height, spacing * (index // side - side / 2)]


def crate(index: int, position: list[float], **keys: object) -> Json:
    return {"name": f"crate{index}", "position": position, "colliders": [{"shape": CUBE}], **keys}


def crates(count: int, **keys: object) -> Json:
    return {"bodies": [FLOOR, *(crate(index, at, **keys) for index, at in grid(count))]}


def for_each_crate(count: int, key: str, entry: Callable[[str, list[float]], Json]) -> Json:
    return {**crates(count), key: [entry(f"crate{index}", at) for index, at in grid(count)]}


def heap(count: int) -> Json:
    return {"bodies": [FLOOR, crate(0, [0, 1, 0], instances=[{}] * count)]}


def hulls(count: int) -> Json:
    def spike(index: int) -> Json:
        return {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1 + index / count, 0]]}
    return {"bodies": [FLOOR, *({"position": at, "colliders": [{"shape": spike(index)}]} for index, at in grid(count))]}


def triggers(count: int) -> Json:
    gate: Json = {"motion": "static", "colliders": [{"shape": CUBE, "trigger": True}]}
    return {"bodies": crates(count, contactEvents=True)["bodies"] + [{**gate, "position": at} for _, at in grid(count)]}


def joints(count: int) -> Json:
    return for_each_crate(count, "joints", lambda name, _: {"type": "hinge", "name": name, "body": name})


def characters(count: int) -> Json:
    return {"bodies": [FLOOR], "characters": [{"position": at} for _, at in grid(count, 0)]}


def vehicles(count: int) -> Json:
    return for_each_crate(count, "vehicles", lambda name, _: {"name": name, "body": name, "wheels": WHEELS})


def zones(count: int) -> Json:
    zone = {"shape": CUBE, "values": {"gravity": {"scale": 0.5}}}
    return for_each_crate(count, "zones", lambda name, at: {**zone, "name": name, "position": at})


def springs(count: int) -> Json:
    sprung = for_each_crate(count, "springs", lambda name, _: {"name": name, "body": name})
    return {**sprung, "capabilities": {"springs": True}}


def removals(count: int) -> Json:
    removed = for_each_crate(count, "commands", lambda name, _: {"tick": 1, "type": "remove", "body": name})
    return {**springs(count), **removed}


def queries(count: int) -> Json:
    ray = {"type": "ray", "direction": [0, -1, 0]}
    return for_each_crate(count, "queries", lambda name, at: {**ray, "name": name, "origin": [at[0], 5, at[2]]})


def soft(kind: str, entry: Callable[[list[float]], Json]) -> Maker:
    return lambda count: {"bodies": [FLOOR], "capabilities": {kind: True}, kind: [entry(at) for _, at in grid(count)]}


def script(command: Callable[[Json], Json]) -> Maker:
    """A command for each crate, which is not yet in the world."""
    return lambda count: {"bodies": [FLOOR], "commands": [{"tick": 1, **command(crate(*each))} for each in grid(count)]}


def edits(motion: str, **command: object) -> Maker:
    def make(count: int) -> Json:
        parts = [{"shape": {"type": "sphere", "radius": 0.1}, "position": at} for _, at in grid(count, spacing=0.25)]
        return {"bodies": [FLOOR, {"name": "compound", "motion": motion, "colliders": parts}],
                "commands": [{"tick": 1, "body": "compound", "collider": index, **command} for index in range(count)]}
    return make


# How many the small scene has, and how to make one.
KINDS: dict[str, tuple[int, Maker]] = {
    "Static bodies": (10000, lambda count: crates(count, motion="static")),
    "Bodies on one spot": (1000, heap),
    "Distinct hulls": (2000, hulls),
    "Triggers, with events": (2000, triggers),
    "Joints": (2000, joints),
    "Characters": (2000, characters),
    "Vehicles": (1000, vehicles),
    "Zones": (1000, zones),
    "Named springs": (4000, springs),
    "Removals of sprung bodies": (4000, removals),
    "Queries": (4000, queries),
    "Ropes": (500, soft("ropes", lambda at: {"points": [at, [at[0] + 1, 1, at[2]]], "segments": 8})),
    "Sheets of cloth": (500, soft("cloth", lambda at: {"position": at, "columns": 4, "rows": 4})),
    "Liquids": (500, soft("liquids", lambda at: {"blocks": [{"size": [0.2, 0.2, 0.2], "position": at}]})),
    "Spawns": (4000, script(lambda body: {"type": "spawn", "body": body})),
    "Levels": (100, script(lambda body: {"type": "loadLevel", "name": body["name"], "level": {"bodies": [body]}})),
    "New shapes in a static compound": (4000, edits("static", type="setShape", shape=PEBBLE)),
    "New frictions in a dynamic one": (4000, edits("dynamic", type="setMaterial", material={"friction": 0.1})),
    "New shapes in a dynamic one": (200, edits("dynamic", type="setShape", shape=PEBBLE)),
}


def cost(build: Path, scene: Path, path: str) -> tuple[float, float]:
    """The seconds to load and play it, and its peak memory."""
    start = time.perf_counter()
    peak = with_peak(build, scene, path)["peakBytes"]
    return time.perf_counter() - start, peak


def print_growth(build: Path, runs: int) -> None:
    print_row("For each, at ten times as many, Float / Fixed", "From", "Time", "Peak memory", heading=True)
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few.json"), Path(folder, "many.json")
        for kind, (count, make) in KINDS.items():
            few.write_text(json.dumps({"ticks": TICKS, **make(count)}))
            many.write_text(json.dumps({"ticks": TICKS, **make(10 * count)}))
            costs = [[min(cost(build, each, path) for _ in range(runs)) for each in (few, many)] for path in PATHS]
            ratios = (" / ".join(f"{large[part] / small[part] / 10:.2f}" for small, large in costs) for part in (0, 1))
            print_row(kind, f"{count:,}", *ratios)
