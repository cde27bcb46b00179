"""Writes the benchmark scenes into a folder, as scene files."""

import argparse
import json
import math
from pathlib import Path
from random import Random
from typing import Any, Callable, Iterator, Sequence, Union

Json = dict[str, Any]
Vector = Sequence[float]


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "size": [x, y, z]}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, height: float) -> Json:
    return {"type": "capsule", "radius": radius, "height": height}


def cylinder(radius: float, height: float) -> Json:
    return {"type": "cylinder", "radius": radius, "height": height}


def rounded(vector: Vector) -> list[float]:
    return [round(value, 5) for value in vector]


def body(shape: Union[str, Json], position: Vector, **keys: Any) -> Json:
    return {"position": rounded(position), "colliders": [{"shape": shape}], **keys}


def scene(ticks: int, bodies: list[Json], shapes: Json, sleep: bool = False, **keys: Any) -> Json:
    return {"ticks": ticks, "world": {"sleep": sleep}, "shapes": shapes, "bodies": bodies, **keys}


FLOOR = body(box(600, 2, 600), (0, -1, 0), motion="static")
TOYS = {"ball": sphere(0.5), "crate": box(0.9, 0.9, 0.9), "pill": capsule(0.3, 0.6)}


def pit(width: float, height: float) -> Iterator[Json]:
    yield FLOOR
    for side in (-1, 1):
        offset = side * (width + 1) / 2
        yield body(box(1, height, width + 2), (offset, height / 2, 0), motion="static")
        yield body(box(width, height, 1), (0, height / 2, offset), motion="static")


def unit_vector(size: int, random: Random) -> list[float]:
    vector = [random.gauss(0, 1) for _ in range(size)]
    return [value / math.hypot(*vector) for value in vector]


def stations(count: int, across: int, spacing: float, random: Random) -> Iterator[tuple[float, int, float]]:
    """X, layer and Z of places in square layers, each a little off the grid."""
    for index in range(count):
        x, z = (spacing * (cell - (across - 1) / 2) + random.uniform(-0.1, 0.1)
                for cell in (index % across, index // across % across))
        yield x, index // across**2, z


def shower(count: int, across: int, spacing: float, height: float, shapes: Json, random: Random) -> Iterator[Json]:
    """A few have names, by which a race checks the outcome."""
    for index, (x, layer, z) in enumerate(stations(count, across, spacing, random)):
        named = {"name": f"sample{index}"} if index % 25 == 0 else {}
        rotation = rounded(unit_vector(4, random))
        yield body(random.choice(list(shapes)), (x, height + layer * spacing, z), rotation=rotation, **named)


def wall_of_crates(rows: int, x: float, z: float) -> list[Json]:
    crates = [body("crate", (x + column + row / 2, row + 0.5, z)) for row in range(rows) for column in range(rows - row)]
    crates[-1]["name"] = f"top {x} {z}"
    return crates


def relief(cells: int, height: Callable[[float, float], float]) -> list[list[float]]:
    """Rows of heights, a metre apart and centred on the origin."""
    steps = [index - cells / 2 for index in range(cells + 1)]
    return [rounded([height(x, z) for x in steps]) for z in steps]


def terrain(cells: int, spacing: float, height: Callable[[float, float], float]) -> Json:
    """A static mesh of square cells, centred on the origin."""
    row = cells + 1
    steps = [spacing * (index - cells / 2) for index in range(row)]
    corners = [z * row + x for z in range(cells) for x in range(cells)]
    mesh = {
        "type": "mesh",
        "vertices": [rounded((x, height(x, z), z)) for z in steps for x in steps],
        "triangles": [half for i in corners for half in ([i, i + row, i + 1], [i + 1, i + row, i + row + 1])],
    }
    return body(mesh, (0, 0, 0), motion="static")


def pyramid(_: Random) -> Json:
    return scene(300, [FLOOR, *wall_of_crates(50, -25, 0)], {"crate": box(1, 1, 1)})


def pyramids(_: Random, across: int = 10) -> Json:
    cells = range(-across // 2, across // 2)
    crates = [crate for x in cells for z in cells for crate in wall_of_crates(10, 12 * x, 4 * z)]
    return scene(120, [FLOOR, *crates], {"crate": box(1, 1, 1)})


def pile(random: Random, count: int = 4000, across: int = 16) -> Json:
    return scene(180, [*pit(round(1.8 * across + 1), 40), *shower(count, across, 1.8, 1, TOYS, random)], TOYS)


def rocks(random: Random) -> Json:
    bowl = terrain(128, 1, lambda x, z: (x * x + z * z) / 400 + 0.4 * math.sin(x / 2) * math.cos(z / 3))
    shapes = {
        f"rock{kind}": {"type": "hull", "points": [rounded([0.6 * v for v in unit_vector(3, random)]) for _ in range(16)]}
        for kind in range(8)
    }
    return scene(180, [bowl, *shower(2000, 20, 1.6, 4, shapes, random)], shapes)


def net(_: Random) -> Json:
    knots, joints = [], []
    for x in range(60):
        for y in range(60):
            knots.append(body("knot", (x, -y, 0), name=f"{x},{y}", layer="Net", motion="dynamic" if y else "static"))
            for dx, dy in ((0, 1), (1, 0)):
                if y > 0 and x >= dx:
                    joints.append({"type": "point", "body": f"{x},{y}", "connectedBody": f"{x - dx},{y - dy}",
                                   "anchor": [x - dx / 2, dy / 2 - y, 0]})
    made = scene(200, knots, {"knot": sphere(0.4)}, joints=joints, collisionLayers={"layers": ["Net"], "matrix": [[False]]})
    made["world"]["gravity"] = [2, -9.81, 1]
    return made


def figure(number: int, feet: Vector, bodies: list[Json], joints: list[Json]) -> None:
    socket = {"type": "cone", "axis": [0, 1, 0], "halfAngle": 0.7, "twistLimits": [-0.5, 0.5]}
    bend = {"type": "hinge", "axis": [1, 0, 0], "limits": [0, 2.2]}

    def bone(name: str, shape: str, x: float, y: float) -> None:
        bodies.append(body(shape, (feet[0] + x, feet[1] + y, feet[2]), name=f"{name} {number}"))

    def join(kind: Json, child: str, parent: str, x: float, y: float) -> None:
        joints.append({**kind, "body": f"{child} {number}", "connectedBody": f"{parent} {number}",
                       "anchor": rounded((feet[0] + x, feet[1] + y, feet[2]))})

    bone("hips", "trunk", 0, 1.05)
    bone("chest", "trunk", 0, 1.4)
    bone("head", "head", 0, 1.75)
    join(socket, "chest", "hips", 0, 1.22)
    join(socket, "head", "chest", 0, 1.6)
    for side, sign in (("left", -1), ("right", 1)):
        for limb, parent, x, top in (("leg", "hips", 0.1 * sign, 0.88), ("arm", "chest", 0.26 * sign, 1.55)):
            upper, lower = f"upper {side} {limb}", f"lower {side} {limb}"
            bone(upper, "limb", x, top - 0.2)
            bone(lower, "limb", x, top - 0.62)
            join(socket, upper, parent, x, top)
            join(bend, lower, upper, x, top - 0.41)


def ragdolls(random: Random) -> Json:
    hills = {"type": "heightfield", "spacing": 1, "heights": relief(63, lambda x, z: 0.4 * math.sin(x) * math.cos(z))}
    bodies = [body(hills, (0, 0, 0), motion="static")]
    joints: list[Json] = []
    for number, (x, layer, z) in enumerate(stations(200, 10, 2, random)):
        figure(number, (x, 1 + 2.5 * layer, z), bodies, joints)
    shapes = {"trunk": capsule(0.14, 0.06), "head": capsule(0.11, 0.04), "limb": capsule(0.07, 0.26)}
    return scene(180, bodies, shapes, joints=joints)


def streets(tiles_across: int) -> Json:
    """The same things happen in the middle, however far the tiles and the sleeping crates go on."""
    cells = range(-(tiles_across // 2), tiles_across - tiles_across // 2)
    tiles = [body("tile", (4 * x, -0.5, 4 * z), motion="static") for x in cells for z in cells]
    crates = [body("crate", (4 * x, 0.5, 4 * z), startAsleep=True) for x in cells for z in cells if x % 3 == z % 3 == 0]
    # Every other row of balls runs into the crates, and the rest pass between them.
    balls = [body("ball", (24 * column - 140, 0.6, 12 * row + (5.3 if row % 2 else 0.2)), name=f"ball {column} {row}",
                  velocity=[6, 0, 0]) for column in range(10) for row in range(-10, 10)]
    return scene(600, [*tiles, *crates, *balls], {"tile": box(4, 1, 4), "crate": box(1, 1, 1), "ball": sphere(0.5)}, True)


def city(_: Random) -> Json:
    return streets(300)


def town(_: Random) -> Json:
    return streets(95)


def arena(random: Random) -> Json:
    paddle = body(box(16.6, 1, 0.5), (0, 0.55, 0), motion="kinematic", angularVelocity=[0, 0.6, 0])
    return scene(600, [*pit(22.6, 12), paddle, *shower(500, 12, 1.8, 2, TOYS, random)], TOYS, True)


def barrels(random: Random) -> Json:
    shapes = {"barrel": cylinder(0.4, 1.1)}
    return scene(240, [*pit(19, 30), *shower(1000, 10, 1.7, 1, shapes, random)], shapes, True)


def tables(random: Random) -> Json:
    top = {"top": box(1.2, 0.1, 0.8)}
    legs = [{"shape": "leg", "position": [x, -0.35, z]} for x in (-0.5, 0.5) for z in (-0.3, 0.3)]
    heap = [{**table, "colliders": table["colliders"] + legs} for table in shower(400, 8, 1.9, 1.5, top, random)]
    return scene(240, [*pit(17, 30), *heap], {**top, "leg": box(0.1, 0.6, 0.1)}, True)


def carts(random: Random) -> Json:
    bodies = [terrain(100, 2, lambda x, z: 0.3 * math.sin(x / 5) * math.cos(z / 4))]
    joints = []
    for number, (x, _, z) in enumerate(stations(100, 10, 7, random)):
        cart = f"cart {number}"
        bodies.append(body("chassis", (x, 1.2, z), name=cart, mass=300))
        for corner, hub in enumerate(rounded((x + dx, 0.9, z + dz)) for dx in (-1, 1) for dz in (-1, 1)):
            bodies.append(body("wheel", hub, name=f"wheel {corner} of {cart}", mass=30))
            joints.append({"type": "hinge", "body": bodies[-1]["name"], "connectedBody": cart, "anchor": hub, "axis": [0, 0, 1],
                           "motor": {"mode": "velocity", "target": -8, "maxForce": 200}})
    return scene(400, bodies, {"chassis": box(2.6, 0.4, 1.1), "wheel": sphere(0.4)}, True, joints=joints)


def cars(random: Random) -> Json:
    bodies = [terrain(100, 3, lambda x, z: 0.3 * math.sin(x / 5) * math.cos(z / 4))]
    wheels = [{"position": [x, -0.2, z], "radius": 0.35, "travel": 0.3, "frequency": 1.5, "damping": 0.6, "maxSteer": 0.5 if x > 0 else 0}
              for x in (1.3, -1.3) for z in (-0.8, 0.8)]
    axles = [{"left": 0, "right": 1, "antiRoll": 1000, "torqueShare": 1}, {"left": 2, "right": 3, "antiRoll": 1000}]
    vehicles, commands = [], []
    for number, (x, _, z) in enumerate(stations(100, 10, 22, random)):
        name = f"car {number}"
        bodies.append(body("chassis", (x, 1.2, z), name=name, mass=1200, linearDamping=0.05))
        vehicles.append({"name": name, "body": name, "wheels": wheels, "axles": axles, "engine": {}})
        commands.append({"type": "drive", "vehicle": name, "throttle": 0.15, "steer": 0.8})
    return scene(600, bodies, {"chassis": box(3.6, 0.4, 1.4)}, True, vehicles=vehicles, commands=commands)


def duel(random: Random) -> Json:
    return scene(6000, [terrain(40, 1, lambda x, z: (x * x + z * z) / 60), *shower(40, 6, 2.5, 4, TOYS, random)], TOYS)


def valley(random: Random) -> Json:
    def ground(x: float, _: float) -> float:
        return x * x / 150

    across = rounded((math.sqrt(0.5), 0, 0, math.sqrt(0.5)))
    logs = [body("log", (x, ground(x, z) + 0.7, z), rotation=across, name=f"log {number}")
            for number, (x, _, z) in enumerate(stations(400, 20, 3, random))]
    return scene(400, [terrain(90, 1, ground), *logs], {"log": cylinder(0.5, 2)}, True)


def trays(random: Random) -> Json:
    bodies = [FLOOR]
    for x, z in ((12 * column, 12 * row) for column in range(4) for row in range(4)):
        paddle = body(box(4, 1, 0.4), (0, 0.55, 0), motion="kinematic", angularVelocity=[0, 1, 0])
        for part in [*list(pit(7, 6))[1:], paddle, *shower(32, 4, 1.4, 2, TOYS, random)]:
            at = part["position"]
            bodies.append({"position": rounded((x + at[0], at[1], z + at[2])),
                           **{key: value for key, value in part.items() if key not in ("position", "name")}})
    return scene(600, bodies, TOYS, True)


SCENES = {make.__name__: make for make in (pyramid, pyramids, pile, rocks, net, ragdolls, city, town, arena,
                                           barrels, tables, carts, cars, duel, valley, trays)}
TENFOLD: dict[str, Callable[[Random], Json]] = {
    "pyramids": lambda random: pyramids(random, 32),
    "pile": lambda random: pile(random, 40000, 51),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tenfold", action="store_true", help=f"only {' and '.join(TENFOLD)}, with ten times the bodies")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for scene_name, make_scene in (TENFOLD if options.tenfold else SCENES).items():
        (options.folder / f"{scene_name}.json").write_text(json.dumps(make_scene(Random(1)), separators=(",", ":")))
