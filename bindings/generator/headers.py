"""Reads the declarations of the public headers. It knows only as much C++ as they use."""
from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Iterator


@dataclass
class Variable:
    """A field, a parameter or a constant. Its type and default are C++ text."""
    type: str
    name: str
    default: str | None = None
    doc: str = ""


@dataclass
class Function:
    name: str
    doc: str
    # Empty for a constructor.
    result: str
    parameters: list[Variable]
    # Its template parameters, such as "Number R".
    template: str = ""
    static: bool = False
    const: bool = False
    namespace: str = ""


@dataclass
class Record:
    """A struct or a class. The name of a nested one is "Outer::Inner"."""
    name: str
    doc: str
    is_class: bool
    template: str
    bases: list[str]
    fields: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    declares_constructor: bool = False


@dataclass
class Enum:
    name: str
    doc: str
    values: list[Variable]


@dataclass
class Declarations:
    records: dict[str, Record] = field(default_factory=dict)
    enums: dict[str, Enum] = field(default_factory=dict)
    aliases: dict[str, Variable] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    constants: list[Variable] = field(default_factory=list)


TOKEN = re.compile(r'''//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|\d[\w'.]*|'(?:\\.|[^'\\])'|\w+|\s+|.''', re.S)
LABEL = re.compile(r"(public|protected|private):$")
# Forward declarations, definitions outside their class, friends, operators and destructors.
UNBOUND = re.compile(r"^(struct|class|concept|static_assert|using)\b|^[^(=]*::\w+\(|\bfriend\b|^[^(]*(\boperator\b|~)")
SPECIFIER = re.compile(r"\[\[\w+\]\]|\b(SAMESTEP_INLINE|inline|constexpr|explicit|virtual|static|mutable)\b")


def statements(source: str) -> Iterator[tuple[str, str]]:
    """Yields the documentation and the text of each declaration or access label at the outermost level."""
    doc: list[str] = []
    text, depth = "", 0
    for match in TOKEN.finditer(source):
        token = match[0]
        if token.startswith("/*") or (depth == 0 and token.startswith("//")):
            doc += [token[3:].strip()] if token.startswith("///") else []
            continue
        text += token
        depth += (token in ("(", "{")) - (token in (")", "}"))
        ends_body = token == "}" and source[match.end():].lstrip()[:1] not in (";", ",")
        if depth == 0 and (token == ";" or ends_body or LABEL.match(text.lstrip())):
            yield " ".join(doc), text.strip().rstrip(";")
            doc, text = [], ""


def outermost(text: str) -> Iterator[tuple[int, str]]:
    """Yields the characters that lie outside all brackets, and the outermost brackets themselves."""
    depth = angles = 0
    for place, character in enumerate(text):
        depth -= character in ")}"
        angles -= depth == 0 and character == ">"
        if depth == 0 and angles == 0:
            yield place, character
        depth += character in "({"
        angles += depth == 0 and character == "<"


def split(text: str) -> list[str]:
    """At the outermost commas."""
    cuts = [-1, *(place for place, character in outermost(text) if character == ","), len(text)]
    return [part for start, end in zip(cuts, cuts[1:]) if (part := text[start + 1:end].strip())]


def first_of(text: str, characters: str) -> int:
    return next((place for place, character in outermost(text) if character in characters), len(text))


def variable(text: str, doc: str = "") -> Variable:
    end = first_of(text, "={")
    default = text[end:].lstrip("= ") or None
    named = re.fullmatch(r"(|.*[\s&*>])(\w+)", text[:end].strip())
    return Variable(named[1].strip(), named[2], default, doc) if named else Variable(text[:end], "", default, doc)


def parameter(text: str) -> Variable:
    found = variable(text)
    return found if found.type not in ("", "const") else Variable(text, "")


def variables(text: str, doc: str) -> list[Variable]:
    found = [variable(part, doc) for part in split(text)]
    return [Variable(found[0].type, each.name, each.default, doc) for each in found]


class Reader:
    def __init__(self) -> None:
        self.found = Declarations()

    def read(self, source: str, namespace: str = "") -> None:
        for doc, text in statements(re.sub(r"^\s*#.*", "", source, flags=re.M)):
            if opened := re.match(r"namespace ([\w:]+) \{(.*)\}", text, re.S):
                if opened[1] in ("samestep", "samestep::c", "limits"):
                    self.read(opened[2], opened[1])
            else:
                self.declare(text, doc, namespace, None)

    def declare(self, text: str, doc: str, namespace: str, owner: Record | None) -> None:
        template = ""
        if prefix := re.match(r"template <(.*?)>\n\s*", text, re.S):
            template, text = prefix[1], text[prefix.end():]
        scope = f"{owner.name}::" if owner else ""
        if enum := re.match(r"enum class (\w+)[^{]*\{(.*)\}", text, re.S):
            values = [variable(value, about) for about, value in statements(re.sub(
                r"^(\s*\w+[^,/\n]*),?$", r"\1;", enum[2], flags=re.M))]
            self.found.enums[scope + enum[1]] = Enum(scope + enum[1], doc, values)
        elif record := re.match(r"(struct|class) (\w+)(?: final)?(?: : ([^{]*))? \{(.*)\}", text, re.S):
            bases = [base.removeprefix("public ") for base in split(record[3] or "")]
            inherited = owner.template if owner else ""
            self.read_record(Record(scope + record[2], doc, record[1] == "class", template or inherited, bases),
                             record[4])
        elif alias := re.match(r"using (\w+) =(.*)", text, re.S):
            self.found.aliases[alias[1]] = Variable(" ".join(alias[2].split()), alias[1], None, doc)
        elif not UNBOUND.search(text):
            self.declare_member(" ".join(text.split()), doc, template, namespace, owner)

    def declare_member(self, text: str, doc: str, template: str, namespace: str, owner: Record | None) -> None:
        static = "static " in text[:first_of(text, "(")]
        # A name in parentheses keeps a macro of that name away.
        text = re.sub(r"^(\w+)\((\w+)\)\(", r"\1 \2(", SPECIFIER.sub("", text).strip())
        opening = first_of(text, "(={")
        if text[opening:opening + 1] != "(":
            if owner and not static:
                owner.fields += variables(text, doc)
            elif not owner and not template:
                group = "limits::" if namespace == "limits" else ""
                self.found.constants += [Variable(v.type, group + v.name, v.default, doc) for v in variables(text, doc)]
            return
        closing, head = first_of(text, ")"), variable(text[:opening])
        if "= delete" not in text[closing:]:
            parameters = [parameter(each) for each in split(text[opening + 1:closing])]
            function = Function(head.name, doc, head.type, parameters, template, static,
                                text[closing:].startswith(") const"), namespace)
            (owner.functions if owner else self.found.functions).append(function)

    def read_record(self, record: Record, body: str) -> None:
        self.found.records[record.name] = record
        public = not record.is_class
        for doc, text in statements(body):
            record.declares_constructor |= bool(re.match(rf"(template <.*>\s*)?(explicit )?{record.name}\(", text))
            if label := LABEL.match(text):
                public = label[1] == "public"
            elif public:
                self.declare(text, doc, "", record)


def read_headers(sources: list[str]) -> Declarations:
    reader = Reader()
    for source in sources:
        reader.read(source)
    return reader.found
