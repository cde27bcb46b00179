"""Writes <samestep/full.h>, and the C++ behind it."""
from __future__ import annotations

import textwrap

import description
from model import Call, Formula, Interface, Member, Type, bare, snake

SHARED = {"World": "SsWorld", "Snapshot": "SsSnapshot", "Vec3": "SsVec3", "Quat": "SsQuat", "Bytes": "SsBytes",
          "Text": "const char*", "Bool": "int32_t", "Double": "double", "Single": "float", "Size": "size_t",
          "Hash": "uint64_t", "Address": "uint64_t"}
PATHS = {"fixed": "Fixed", "float": "Float"}


def type_name(type: Type) -> str:
    if type.kind == "optional":
        return type_name(type.inner) if type.inner.kind in ("object", "text") else f"const {type_name(type.inner)}*"
    name = SHARED.get(type.name, f"{type.name.lower()}_t" if type.kind == "integer" else f"Samestep{type.name}")
    return name + "*" * (type.kind == "object")


def by_pointer(type: Type) -> bool:
    """Whether a parameter of this type is a pointer to it."""
    return not type.is_scalar and type.kind not in ("text", "optional", "object")


def pointer_to(name: str) -> str:
    return f"{name} const*" if name.endswith("*") else f"const {name}*"


def declaration(member: Member) -> str:
    name = type_name(member.type)
    passed = f"{name}*" if member.in_out else pointer_to(name) if by_pointer(member.type) else name
    return f"{passed} {snake(member.name)}"


def symbol(call: Call) -> str:
    name = "create" if call.is_constructor else snake(call.name)
    return f"samestep_{snake(call.owner.name)}_{name}" if call.owner else f"samestep_{name}"


def all_parameters(call: Call) -> list[Member]:
    return [call.receiver, *call.parameters] if call.receiver else call.parameters


def given(callback: Type) -> list[Member]:
    """A callback is not given the world, which its owner knows."""
    return [member for member in callback.members if member.type.kind != "object"]


def parameter_list(members: list[Member], result: Type) -> list[str]:
    return [*map(declaration, members), *([] if result.kind == "void" else [f"{type_name(result)}* result"])]


def signature(call: Call) -> str:
    return f"SsStatus {symbol(call)}({', '.join(parameter_list(all_parameters(call), call.result)) or 'void'})"


def formula_symbol(formula: Formula, path: str) -> str:
    group = "" if formula.group == "Double" else f"{formula.group.lower()}_"
    return f"samestep_{path}_{group}{snake(formula.name)}"


def formula_signature(formula: Formula, path: str, suffix: str = "") -> str:
    def name_of(type: Type) -> str:
        exact = path == "fixed" and type.kind != "enum"
        return f"SsFixed{type.name.removeprefix('Double')}" if exact else type_name(type)
    parameters = [f"{name_of(each.type) if each.type.is_scalar else pointer_to(name_of(each.type))} "
                  f"{snake(each.name)}{suffix}" for each in formula.parameters]
    result = name_of(formula.result)
    if not formula.result.is_scalar:
        parameters, result = [*parameters, f"{result}* result"], "void"
    return f"{result} {formula_symbol(formula, path)}({', '.join(parameters)})"


# The header

def comment(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(text.replace("*/", "* /"), 112 - len(indent))
    return f"{indent}/** " + f"\n{indent} * ".join(lines) + " */\n" if lines else ""


def struct(type: Type, fields: list[str]) -> str:
    name = type_name(type)
    return f"{comment(type.doc)}typedef struct {name} {{\n{''.join(fields)}}} {name};\n"


def definition(type: Type) -> str:
    name = type_name(type).rstrip("*")
    if type.kind == "handle":
        return f"{comment(type.doc)}typedef uint64_t {name};\n"
    if type.kind == "enum":
        values = "".join(f"{comment(value.doc, '    ')}    {snake(name + value.name).upper()},\n"
                         for value in type.values)
        return f"{comment(type.doc)}typedef int32_t {name};\nenum {{\n{values}}};\n"
    if type.kind == "object":
        declared = "" if type.name in SHARED else f"{comment(type.doc)}typedef struct {name} {name};\n"
        return f"{declared}SS_API SsStatus samestep_{snake(type.name)}_destroy({name}* self);\n"
    if type.kind == "list":
        return struct(type, [f"    {pointer_to(type_name(type.inner))} data;\n", "    size_t size;\n"])
    if type.kind == "array":
        return struct(type, [f"    {type_name(type.inner)} items[{type.size}];\n"])
    if type.kind == "callback":
        parameters = ", ".join(["void* user", *parameter_list(given(type), type.inner)])
        return struct(type, [f"    SsStatus (*call)({parameters});\n", "    void* user;\n", "    SamestepHold hold;\n"])
    fields = [f"{comment(each.doc, '    ')}    {type_name(each.type)} {snake(each.name)};\n" for each in type.members]
    return f"{struct(type, fields)}SS_API void samestep_{snake(type.name)}_init({name}* value);\n"


def header(interface: Interface, formulas: list[Formula]) -> str:
    parts = [f"{comment(each.doc)}#define SAMESTEP_{snake(each.name.replace('::', '_')).upper()} {value}\n"
             for each, value in interface.constants]
    parts += map(definition, interface.of_kind("handle", "enum", "object", "list", "array", "callback", "struct"))
    for call in interface.calls.values():
        defaults = [f" A null `{snake(each.name)}` is the default." for each in call.parameters
                    if each.default and not each.type.is_scalar]
        parts.append(f"{comment(call.doc + ''.join(defaults))}SS_API {signature(call)};\n")
    parts += [comment(each.doc) + "".join(f"SS_API {formula_signature(each, path)};\n" for path in PATHS)
              for each in formulas]
    body = "\n".join(parts)
    return f"""/** @file
 * All of the engine for C, generated from the C++ headers. See docs/bindings.md.
 *
 * Start each struct from its `_init`. An optional value is a pointer, a flag is 0 or 1, and a time is in seconds.
 * Text and lists in a result last until this thread's next result that has any. */
#ifndef SAMESTEP_FULL_H
#define SAMESTEP_FULL_H

#include <samestep/samestep.h>

#ifdef __cplusplus
extern "C" {{
#endif

/** A Q32.32 number, a vector and a rotation, by their bits. */
typedef int64_t SsFixed;
typedef struct SsFixedVec3 {{ SsFixed x, y, z; }} SsFixedVec3;
typedef struct SsFixedQuat {{ SsFixed x, y, z, w; }} SsFixedQuat;

/** Rounds to nearest, and a half away from zero. */
SS_API SsFixed samestep_fixed_from_double(double value);

/** Is called with 1 when the library starts to keep a callback, and with -1 when it stops. It may be null. */
typedef void (*SamestepHold)(void* user, int32_t change);

{body}
#ifdef __cplusplus
}}
#endif

#endif
"""


# The C++. `load` turns C into C++ and `store` C++ into C; convert.hpp has them for all but structs and callbacks.

def struct_conversions(type: Type) -> str:
    name = type_name(type)
    loads = "".join(f"    load(keep, to.{each.name}, from.{snake(each.name)});\n" for each in type.members)
    stores = "".join(f"    store(keep, to.{snake(each.name)}, from.{each.name});\n" for each in type.members
                     if each.type.kind != "callback" and not each.type.refers_to_object)
    if type.is_proxy:
        loads = f"    decltype(toProxy(value)) to;\n{loads}    value = fromProxy(to);\n"
        stores = f"    const auto from = proxyOf(value);\n{stores}"
    return (f"void load(Keep& keep, auto& {'value' if type.is_proxy else 'to'}, const {name}& from) {{\n{loads}}}\n"
            f"void store([[maybe_unused]] Keep& keep, {name}& to, [[maybe_unused]] const auto& "
            f"{'value' if type.is_proxy else 'from'}) {{\n    to = {{}};\n{stores}}}\n")


def callback_conversion(type: Type) -> str:
    members, returns = given(type), type.inner.kind != "void"
    lines = ["Keep keep;"]
    for each in members:
        lines.append(f"auto {each.name}_c = stored<{type_name(each.type)}>(keep, {each.name}_);")
    arguments = [f"{'&' * by_pointer(each.type)}{each.name}_c" for each in members] + ["&result"] * returns
    lines += [f"{type_name(type.inner)} result{{}};"] * returns
    lines.append(f"checkCallback(from.call({', '.join(['from.user', *arguments])}));")
    lines += [f"load(keep, {each.name}_, {each.name}_c);" for each in members if each.in_out]
    lines += ["return loaded<typename Function::result_type>(keep, result);"] * returns
    parameters = ", ".join(f"auto&& {each.name}_" if each in members else "auto&&" for each in type.members)
    body = "".join(f"        {line}\n" for line in lines)
    return (f"template <class Function>\nvoid load(Keep&, Function& to, const {type_name(type)}& from) {{\n"
            f"    if (from.call == nullptr) return;\n"
            f"    to = [from, held = hold(from.user, from.hold)]({parameters}) {{\n{body}    }};\n}}\n")


def argument(member: Member) -> str:
    name, type, cpp = snake(member.name), member.type, bare(member.cpp)
    if type.kind == "object":
        used = f"*Use<{cpp if 'Engine<' in cpp else type.cpp}>({name})"
        return f"({name} != nullptr ? {used} : {cpp}{member.default})" if member.default else used
    if type.kind == "optional" and type.inner.kind == "object":
        return f"({name} != nullptr ? &*Use<{type.inner.cpp}>({name}) : nullptr)"
    if type.kind == "list" and cpp.startswith("std::span<const "):
        cpp = "std::vector<" + cpp.removeprefix("std::span<const ")
    value = f"at({name})" if by_pointer(type) else name
    default = member.default or ("{}" if type.kind in ("list", "bytes", "callback") else None)
    if default and (by_pointer(type) or type.kind == "text"):
        return f"({name} != nullptr ? loaded<{cpp}>(keep, {value}) : same<{cpp}>({default}))"
    return f"loaded<{cpp}>(keep, {value})"


def invocation(call: Call) -> str:
    source = call.source
    arguments = ", ".join(argument(each) if isinstance(each, Member) else "list" for each in call.arguments)
    if not source.result:
        return f"std::make_unique<{call.result.cpp}>({arguments})"
    if source.namespace:
        callee = f"{source.namespace}::{source.name}{'<R>' * bool(source.template)}"
    elif call.receiver:
        callee = f"({argument(call.receiver)}).{source.name}"
    else:
        callee = f"{call.owner.cpp if call.owner else ''}::{source.name}"
    filled = next((each for each in call.arguments if isinstance(each, str)), None)
    plain = f"{callee}({arguments})"
    return f"filled<{filled}>([&](auto& list) {{ return {plain}; }})" if filled else plain


def function(call: Call) -> str:
    objects = [each for each in all_parameters(call) if each.type.kind == "object"]
    path = ('enumFrom(math, NumberPath::Float, "math")' if call.takes_path else
            next((f"pathOfObject({snake(each.name)})" for each in objects if each.type.has_path), ""))
    statement = invocation(call)
    if call.result.kind == "object":
        owners = ", ".join(snake(each.name) for each in objects if each.type.name in description.BORROWED)
        held = call.result.cpp.replace("World<", "Engine<")
        statement = f"*result = adopt<{type_name(call.result)[:-1]}, {held}>({statement}, {{{owners}}})"
    elif call.result.kind != "void":
        statement = f"give(*result, {statement})"
    statement = f"onNumberPath({path}, [&]<Number R>() {{ {statement}; }})" if path else statement
    check = "        at(result);\n" * (call.result.kind != "void")
    return (f"{signature(call)} {{\n    return catchErrors([&] {{\n{check}        [[maybe_unused]] Keep keep;\n"
            f"        {statement};\n    }});\n}}\n")


def formula_function(formula: Formula, path: str) -> str:
    lines = [f"using R [[maybe_unused]] = {PATHS[path]};"] + ["const StrictFloatScope strict;"] * (path == "float")
    for each in formula.parameters:
        name = f"{snake(each.name)}_bits"
        value = f"exactly({'*' * (not each.type.is_scalar)}{name})"
        if each.default and not each.type.is_scalar:
            value = f"{name} != nullptr ? {value} : {bare(each.cpp)}{each.default}"
        lines.append(f"const auto {each.name} = {value};")
    lines.append(f"{'return' if formula.result.is_scalar else '*result ='} bitsOf({formula.expression});")
    return f"{formula_signature(formula, path, '_bits')} {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def source(interface: Interface, formulas: list[Formula], includes: list[str]) -> str:
    objects = interface.of_kind("object")
    parts = ["#include <samestep/full.h>\n" + "".join(f"#include {each}\n" for each in includes),
             '#include "bindings/c/src/convert.hpp"\n']
    parts += [f"struct {type_name(each)[:-1]} : samestep::c::Object {{}};"
              for each in objects if each.name not in SHARED]
    parts.append("namespace samestep::c {")
    for each in interface.of_kind("enum"):
        spellings = {each.cpp.replace("<R>", f"<{number}>") for number in PATHS.values()}
        parts += [f"template <>\nconstexpr int valueCount<{cpp}> = {len(each.values)};" for cpp in sorted(spellings)]
    parts += [struct_conversions(each) if each.kind == "struct" else callback_conversion(each)
              for each in interface.of_kind("struct", "callback")]
    parts.append("}  // namespace samestep::c\n\nusing namespace samestep;\nusing namespace samestep::c;\n")
    parts += [f"SsStatus samestep_{snake(each.name)}_destroy({type_name(each)} self) {{ return destroy(self); }}"
              for each in objects]
    parts += [f"void samestep_{snake(each.name)}_init({type_name(each)}* value) {{ "
              f"storeDefaults<{each.cpp.replace('<R>', '<Float>')}>(value); }}" for each in interface.of_kind("struct")]
    parts += map(function, interface.calls.values())
    parts += [formula_function(each, path) for each in formulas for path in PATHS]
    return "// Generated from the C++ headers by bindings/generator.\n" + "\n".join(parts)
