"""What the headers themselves do not say about the bindings. See docs/extending.md."""

# Patterns from the root. An adapter takes the place of the member that has its name.
HEADERS = [f"{module}/include/samestep/*.hpp" for module in ("solver", "core", "frames", "scene", "replay", "netsync")]
ADAPTERS = ["bindings/c/src/adapters/*.hpp"]
MATHS = [f"math/include/samestep/{name}.hpp" for name in ("error", "number", "vector", "game_math")]

# The classes that cross as objects, each with all its public members.
OBJECTS = ["World", "Snapshot", "CookedShape", "RagdollModel", "Governor", "ChangeTracker", "RenderPoses", "SceneFile",
           "Scene", "Recorder", "BlackBox", "Replay", "ReplayReader", "Playback", "Match", "SimulatedNetwork",
           "Endpoint", "ShapeStore", "StateExport", "Watcher"]
# Types that no function of an object takes or gives.
UNREFERENCED = ["NumberPath", "EulerOrder", "Gamepad"]
# What is made from one of these refers to it, so it refuses to be destroyed first.
BORROWED = ["World", "SimulatedNetwork"]

# Classes that cross as another, which derives from them or holds them.
STAND_INS = {"Engine": "World", "Transport": "Endpoint", "ShapeLibrary": "ShapeStore"}
# Values that cross as a plain struct of the adapters, by `toProxy` and `fromProxy`, and what that is called.
PROXIES = {"Shape": ("ShapeData", "Shape"), "Scope": ("ScopeData", "Scope"), "Error": ("Failure", "Failure")}

# By name, or by name and number of parameters.
RENAMED = {
    "World.save/1": "saveInto",
    "World.exportState/1": "exportPhysics",
    "World.importState/2": "importPhysics",
    "World.createWorld": "create",
    "SceneFile.parseScene": "parse",
    "Endpoint.customEndpoint": "custom",
    "Governor.new/2": "withRules",
    "SimulatedNetwork.setConditions/3": "setLinkConditions",
}

# What no binding has under its own name, and what they have in its place. The test accepts no other gap.
LEFT_OUT = {
    "World.new": "World.create",
    "World.setRunOptions": "the adapter of that name, which takes RunSettings",
    "World.syncTest": "the adapter of that name",
    "fileSink": "a callback that writes, or World.startRecording",
    "ListedField": "each language's own way to list fields",
    "World.gameState": "World.addState, gameHash, exportGameState and importGameState",
    "World.detach": "destroying the Watcher",
    "Observer": "WatcherHooks",
    "Capability": "World.addCapability, with CapabilityHooks",
    "Profiler": "RunSettings.phaseBegan and phaseEnded",
    "JobSystem": "RunSettings.threads",
    "makeThreadPool": "RunSettings.threads",
    "GameState": "World.addState, and each language's own way to list fields",
    "Fields": "each language's own way to list fields",
    "fields": "each language's own way to list fields",
    "Ragdoll.fields": "each language's own way to list fields",
    "FrameDriver": "World.update",
    "MatrixBatch": "World.writeMatrices",
    "Scene.makeWorld": "World.fromScene",
    "SceneFile.parse/3": "SceneFile.parse, which takes bytes",
    "UdpTransport": "Endpoint.udp",
    "Endpoint.new": "Endpoint.udp, Endpoint.custom and SimulatedNetwork.endpoint",
    "StateExport.new": "World.exportInParts",
    "Watcher.new": "World.attach",
    "ShapeStore.new/1": "Replay.shapes",
    "SceneBinding": "World.fromScene and loadLevel, for glTF; it binds a scene graph of C++",
    "loadGltfNodes": "the same",
    "CookedShape.new": "it is for the library's own use",
    "CookedShape.data": "it is for the library's own use",
    "convertPrimitive": "a shape is the same on both paths",
    **{f"fit{shape}": "fit" for shape in ("Box", "Sphere", "Capsule", "Cylinder")},
}

# TypeScript wraps these by hand, to take more forms of argument. The wrapper calls `nativeAdd` and so on.
WRAPPED_IN_TYPESCRIPT = {
    "World": ["create", "add", "addCharacter", "addJoint", "events", "setListener", "teleport", "moveTo", "setMotor",
              "castRay", "castRayAll", "castShape", "save", "replayInfo", "addState"],
    "Match": ["host", "join", "joinWithAddressList", "update", "receive", "events"],
}

# Handles that may be empty, and 64-bit numbers that are no counts, by the name of the field or function.
MAYBE_EMPTY = r"find\w*|connectedBody|level|zone|joint|a|b"
ALL_64_BITS = r"\w*[uU]serValue|id|key|seed|\w+Bits"

# Operators, which other languages cannot take from a declaration: result, name, parameters and the C++ expression.
OPERATORS = [
    ("R", "add", "R a, R b", "a + b"),
    ("R", "sub", "R a, R b", "a - b"),
    ("R", "mul", "R a, R b", "a * b"),
    ("R", "div", "R a, R b", "a / b"),
    ("R", "sqrt", "R a", "sqrt(a)"),
    ("R", "abs", "R a", "abs(a)"),
    ("Vec3<R>", "add", "Vec3<R> a, Vec3<R> b", "a + b"),
    ("Vec3<R>", "sub", "Vec3<R> a, Vec3<R> b", "a - b"),
    ("Vec3<R>", "mul", "Vec3<R> a, R b", "a * b"),
    ("Vec3<R>", "div", "Vec3<R> a, R b", "a / b"),
    ("Quat<R>", "mul", "Quat<R> a, Quat<R> b", "a * b"),
    ("Quat<R>", "fromAxisAngle", "Vec3<R> axis, R angle", "Quat<R>::fromAxisAngle(axis, angle)"),
    ("Quat<R>", "fromRotationVector", "Vec3<R> turn", "Quat<R>::fromRotationVector(turn)"),
]
