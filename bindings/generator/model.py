"""The interface as every binding sees it: C++ declarations, resolved into the few kinds of type that can cross."""
from __future__ import annotations

import re
from dataclasses import dataclass, field

import description
from headers import Declarations, Function, Record, Variable, first_of, parameter, split


class Unbindable(Exception):
    """A declaration has a type that cannot cross."""


@dataclass(eq=False)
class Type:
    """The kinds are void, bool, integer, real, enum, handle, text, bytes, vector, optional, list, array, struct,
    object and callback. There is one instance for each name."""
    kind: str
    name: str
    doc: str = ""
    # How C++ spells an enum, a struct or an object, with `R` for the number type.
    cpp: str = ""
    # Of an optional, a list or an array; or a callback's result.
    item: Type | None = None
    size: int = 0
    # A struct's fields, or a callback's parameters.
    members: list[Member] = field(default_factory=list)
    values: list[Variable] = field(default_factory=list)
    is_proxy: bool = False
    # Whether it ever goes to the engine, and ever comes from it.
    goes_in: bool = False
    comes_out: bool = False

    @property
    def inner(self) -> Type:
        assert self.item is not None
        return self.item

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("bool", "integer", "real", "enum", "handle")

    @property
    def refers_to_object(self) -> bool:
        return self.kind == "object" or self.kind == "optional" and self.inner.kind == "object"

    @property
    def has_path(self) -> bool:
        return "<R>" in self.cpp


@dataclass
class Member:
    """A field or a parameter. `cpp` and `default` are C++ text."""
    name: str
    type: Type
    cpp: str = ""
    default: str | None = None
    doc: str = ""
    # A callback may change it.
    in_out: bool = False


@dataclass
class Call:
    """A function of the bindings. One with a `receiver` takes that as its first parameter."""
    owner: Type | None
    name: str
    doc: str
    source: Function
    parameters: list[Member]
    result: Type
    receiver: Member | None
    # What C++ is given: a parameter, "" for the receiver, or the type of a list that it fills.
    arguments: list[Member | str]
    # Its result is a view in C++, so a binding may reuse the memory for it.
    lends: bool
    # Nothing else tells the number path, so a parameter `math` does.
    takes_path: bool

    @property
    def is_constructor(self) -> bool:
        return self.name == "new"

    @property
    def is_property(self) -> bool:
        reads = self.source.const or self.receiver is not None and self.receiver.cpp.startswith("const ")
        return (reads and self.receiver is not None and self.receiver.type.kind == "object" and not self.parameters
                and self.result.kind not in ("void", "object"))


INTEGERS = {"int": "Int32", "size_t": "Size", "Hash": "Hash", "Address": "Address",
            **{f"{sign}int{bits}_t": f"{sign}int{bits}".capitalize() for sign in ("", "u") for bits in (8, 16, 32, 64)}}
SIMPLE = {"void": ("void", "Void"), "bool": ("bool", "Bool"), "R": ("real", "Double"), "double": ("real", "Double"),
          "Float": ("real", "Double"), "Time": ("real", "Double"), "float": ("real", "Single"),
          "string": ("text", "Text"), "string_view": ("text", "Text"), "Bytes": ("bytes", "Bytes"),
          "ByteSpan": ("bytes", "Bytes"), "Vec3": ("vector", "Vec3"), "Quat": ("vector", "Quat"),
          **{spelling: ("integer", name) for spelling, name in INTEGERS.items()}}


def pascal(name: str) -> str:
    return name[:1].upper() + name[1:]


def camel(name: str) -> str:
    return name if name.isupper() and len(name) > 1 else name[:1].lower() + name[1:]


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def bare(text: str) -> str:
    return text.strip().removeprefix("const ").removeprefix("mutable ").rstrip("& ")


def is_mutable_reference(text: str) -> bool:
    return text.endswith("&") and not text.startswith("const ")


class Interface:
    """`types` has each after those that it uses. `gaps` has the reason for each thing that could not be bound."""

    def __init__(self, found: Declarations, maths: Declarations) -> None:
        self.found = Declarations({**maths.records, **found.records}, {**maths.enums, **found.enums}, found.aliases)
        self.types: dict[str, Type] = {}
        self.calls: dict[str, Call] = {}
        self.gaps: dict[str, str] = {}
        self.excused: set[str] = set()
        self.constants = [(each, value) for each in found.constants
                          if re.fullmatch(r"0x[0-9a-f]+|[\d.]+", value := (each.default or "").replace("'", ""))]
        self.open: set[str] = set()
        self.void = self.resolve("void")
        for name in description.UNREFERENCED:
            self.resolve(name)
        for name in description.OBJECTS:
            self.bind_members(found.records[name], self.resolve(name))
        for function in found.functions:
            self.bind(function, None)
        for record in found.records.values():
            if not record.is_class and record.name in self.types:
                self.bind_members(record, self.types[record.name])
            elif record.is_class and record.name not in (*description.OBJECTS, *description.STAND_INS):
                self.note_gap(record.name, "the class is not among the description's OBJECTS")

    def of_kind(self, *kinds: str) -> list[Type]:
        return [type for type in self.types.values() if type.kind in kinds]

    def calls_of(self, owner: Type | None) -> list[Call]:
        return [call for call in self.calls.values() if call.owner is owner]

    def is_left_out(self, *names: str) -> bool:
        excused = description.LEFT_OUT.keys() & names
        self.excused |= excused
        return bool(excused)

    def note_gap(self, name: str, reason: str) -> None:
        if not self.is_left_out(name):
            self.gaps[name] = reason

    # Types

    def intern(self, type: Type) -> Type:
        return self.types.setdefault(type.name, type)

    def qualified(self, text: str, scope: str) -> str:
        """Gives the types that are nested in `scope` their full names."""
        def full(match: re.Match[str]) -> str:
            name = f"{scope}::{match[0]}"
            if name not in self.found.enums and name not in self.found.records:
                return match[0]
            return self.spelling(name)
        return re.sub(r"(?<![:\w])[A-Z]\w*", full, text)

    def spelling(self, name: str) -> str:
        outer, *nested = name.split("::")
        if outer in self.found.records and self.found.records[outer].template:
            return "::".join([f"{'typename ' if nested else ''}{outer}<R>", *nested])
        return name

    def resolve(self, spelt: str, place: str = "") -> Type:
        """`place` names a callback that has no name of its own."""
        text = re.sub(r"^typename |^std::|<R>(?=::)", "", bare(spelt))
        if text == "char*":
            return self.resolve("string")
        if text.endswith("*"):
            return self.wrapped("optional", self.resolve(text[:-1]))
        name, _, rest = text.partition("<")
        arguments = split(rest[:-1])
        if name in SIMPLE:
            return self.intern(Type(*SIMPLE[name]))
        if name in ("Same", "unique_ptr"):
            return self.resolve(arguments[0], place)
        if name in ("optional", "vector", "span"):
            return self.wrapped("optional" if name == "optional" else "list", self.resolve(arguments[0], place))
        if name == "array" and arguments[1].isdigit() and (item := self.resolve(arguments[0])).is_scalar:
            return self.intern(Type("array", f"{item.name}x{arguments[1]}", item=item, size=int(arguments[1])))
        if name == "function":
            return self.callback(arguments[0], place)
        return self.named(description.STAND_INS.get(name, name))

    def wrapped(self, kind: str, item: Type) -> Type:
        if kind == "list" and item.name == "Uint8":
            return self.resolve("Bytes")
        if item.kind in ("optional", "callback") or (kind, item.kind) == ("list", "object"):
            raise Unbindable(f"a {kind} of {item.name} cannot cross")
        return self.intern(Type(kind, item.name + pascal(kind), item=item))

    def named(self, name: str) -> Type:
        bound = name.replace("::", "")
        if name in description.PROXIES:
            proxy, bound = description.PROXIES[name]
            return self.struct(self.found.records[proxy], bound, is_proxy=True)
        if alias := self.found.aliases.get(name):
            if alias.type.startswith("Handle<"):
                return self.intern(Type("handle", name, alias.doc))
            return self.resolve(alias.type, name)
        if (enum := self.found.enums.get(name)) and not any(value.default for value in enum.values):
            return self.intern(Type("enum", bound, enum.doc, self.spelling(name), values=enum.values))
        record = self.found.records.get(name)
        if record and name in description.OBJECTS:
            return self.intern(Type("object", name, record.doc, self.spelling(name)))
        if record and not record.is_class and record.fields and record.template in ("", "Number R"):
            return self.struct(record, bound)
        raise Unbindable(f"{name} cannot cross")

    def fields_of(self, record: Record) -> list[Variable]:
        bases = [self.found.records[base.partition("<")[0]] for base in record.bases]
        return [each for base in bases for each in self.fields_of(base)] + record.fields

    def struct(self, record: Record, name: str, is_proxy: bool = False) -> Type:
        if name in self.types:
            return self.types[name]
        if name in self.open:
            raise Unbindable(f"{name} contains itself")
        self.open.add(name)
        type = Type("struct", name, record.doc, self.spelling(record.name), is_proxy=is_proxy)
        for each in self.fields_of(record):
            try:
                type.members.append(self.member(each, record.name, name))
            except Unbindable as reason:
                self.note_gap(f"{name}.{each.name}", str(reason))
        self.open.remove(name)
        if not type.members:
            raise Unbindable(f"no field of {name} can cross")
        return self.intern(type)

    def member(self, declared: Variable, scope: str, place: str) -> Member:
        cpp = self.qualified(declared.type, scope)
        default = declared.default and self.qualified(declared.default, scope)
        return Member(declared.name, self.resolve(cpp, place + pascal(declared.name)), cpp, default, declared.doc)

    def callback(self, signature: str, name: str) -> Type:
        opening = first_of(signature, "(")
        type = Type("callback", name, item=self.resolve(signature[:opening]))
        for number, declared in enumerate(map(parameter, split(signature[opening + 1:-1]))):
            member = self.member(declared, "", name)
            member.name = member.name or f"value{number}"
            member.in_out = is_mutable_reference(declared.type) and member.type.kind != "object"
            if member.type.kind in ("object", "callback") and member.type.name != "World":
                raise Unbindable(f"a callback cannot be given {member.type.name}")
            if member.in_out and member.type.kind != "struct":
                raise Unbindable("a callback can change only a struct")
            type.members.append(member)
        if type.inner.kind in ("object", "callback"):
            raise Unbindable(f"a callback cannot return {type.inner.name}")
        return self.intern(type)

    def mark(self, type: Type, goes_in: bool) -> None:
        type.goes_in |= goes_in
        type.comes_out |= not goes_in
        if type.kind == "callback" and not goes_in:
            return
        if type.item:
            self.mark(type.item, goes_in)
        for member in type.members:
            self.mark(member.type, goes_in and type.kind != "callback")
            if member.in_out:
                self.mark(member.type, True)

    # Functions

    def bind_members(self, record: Record, owner: Type) -> None:
        if record.is_class and not record.declares_constructor:
            self.bind(Function(record.name, "An empty one.", "", []), owner)
        for function in record.functions:
            copies = len(function.parameters) == 1 and bare(function.parameters[0].type) == record.name
            if function.result or (record.is_class and not copies):
                self.bind(function, owner)

    def owner_of(self, function: Function) -> Type | None:
        """A free function belongs to the object that it takes first, or else to the one that it returns."""
        for text in [*(first.type for first in function.parameters[:1]), function.result]:
            name = bare(text).removeprefix("std::unique_ptr<").partition("<")[0].rstrip(">")
            if description.STAND_INS.get(name, name) in description.OBJECTS:
                return self.named(description.STAND_INS.get(name, name))
        return None

    def bind(self, function: Function, member_of: Type | None) -> None:
        owner = member_of or self.owner_of(function)
        prefix, name = f"{owner.name}." if owner else "", function.name if function.result else "new"
        keys = (f"{prefix}{name}/{len(function.parameters)}", prefix + name)
        adapts = function.namespace == "samestep::c"
        if name in ("toProxy", "fromProxy") or (not adapts and self.is_left_out(*keys)):
            return
        name = next((description.RENAMED[key] for key in keys[adapts:] if key in description.RENAMED), name)
        try:
            call = self.call(function, owner, name, is_member=member_of is not None)
        except Unbindable as reason:
            self.gaps[prefix + name] = str(reason)
            return
        if adapts:
            self.gaps.pop(prefix + name, None)
        elif prefix + name in self.calls:
            call.name = (name if function.result else "create") + "With" + "And".join(
                pascal(each.type.name) for each in call.parameters[-1:])
        self.calls[prefix + call.name] = call
        self.mark(call.result, False)
        for member in [*call.parameters, *filter(None, [call.receiver])]:
            self.mark(member.type, True)

    def call(self, function: Function, owner: Type | None, name: str, is_member: bool) -> Call:
        if function.template not in ("", "Number R"):
            raise Unbindable("it is a template")
        scope = owner.name if owner and is_member else ""
        place = (owner.name if owner else "") + pascal(name)
        result = self.resolve(self.qualified(function.result, scope)) if function.result else owner
        assert result is not None
        if result.kind == "callback" or is_mutable_reference(function.result) or (
                result.kind == "optional" and result.inner.kind == "object"):
            raise Unbindable(f"{function.result} cannot be returned")
        lends = function.result.startswith("std::span")
        receiver = None
        if owner and is_member and function.result and not function.static:
            receiver = Member("self", owner, owner.cpp)
        parameters: list[Member] = []
        arguments: list[Member | str] = []
        for declared in function.parameters:
            member = self.member(declared, scope, place)
            fills_vector = is_mutable_reference(member.cpp) and member.type.kind == "list" and result is self.void
            if fills_vector or (lends and member.cpp == function.result and "<const " not in member.cpp):
                result, lends = member.type, True
                arguments.append(bare(member.cpp))
                continue
            if member.type.kind != "object" and (is_mutable_reference(member.cpp) or re.match(
                    r"std::span<(?!const)|(?!const).*\*$", member.cpp) and member.type.inner.kind != "object"):
                raise Unbindable(f"it changes its parameter {member.name}")
            if not is_member and not arguments and member.type is owner:
                member.name, receiver = "self", member
            else:
                parameters.append(member)
            arguments.append(member)
        objects = [each.type for each in [*parameters, *filter(None, [receiver])] if each.type.kind == "object"]
        generic = bool(function.template) or (is_member and owner is not None and owner.has_path)
        takes_path = generic and not any(each.has_path for each in objects)
        if takes_path:
            parameters.insert(0, Member("math", self.resolve("NumberPath")))
        return Call(owner, name, function.doc, function, parameters, result, receiver, arguments, lends, takes_path)


@dataclass
class Formula:
    """A function of the maths. It exists on both paths, and takes and returns numbers by their exact bits."""
    # Double, Vec3 or Quat: the type that it is listed under.
    group: str
    name: str
    doc: str
    parameters: list[Member]
    result: Type
    expression: str


def formulas(interface: Interface, maths: Declarations) -> list[Formula]:
    sources = [(Function(name, "", result, [parameter(each) for each in split(parameters)], "Number R"), expression)
               for result, name, parameters, expression in description.OPERATORS]
    sources += [(function, f"{function.name}({', '.join(each.name for each in function.parameters)})")
                for function in maths.functions if function.template == "Number R"]
    found = []
    for function, expression in sources:
        spelt = [function.result, *(each.type for each in function.parameters)]
        if all(re.fullmatch(r"(Same<)?(R|Vec3<R>|Quat<R>|EulerOrder)>?", bare(each)) for each in spelt):
            parameters = [interface.member(each, "", "") for each in function.parameters]
            result = interface.resolve(function.result)
            group = "Quat" if result.name == "Quat" else parameters[0].type.name
            found.append(Formula(group, function.name, function.doc, parameters, result, expression))
    return found
