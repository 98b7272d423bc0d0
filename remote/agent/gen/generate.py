"""Writes the agent's GL header, wrappers and tables: generate.py GL_XML OUTPUT_FOLDER."""

import pathlib
import re
import sys
from collections.abc import Iterator

from counting import counts_for
from registry import Command, Enum, Parameter, Registry
from rules import DELIMITER_ROLES, rule_for

BANNER = "/* Generated from gl.xml by remote/agent/gen/generate.py. */"

KHRONOS_TYPES = {
    "int8_t": "int8_t", "uint8_t": "uint8_t", "int16_t": "int16_t", "uint16_t": "uint16_t",
    "int32_t": "int32_t", "int64_t": "int64_t", "uint64_t": "uint64_t", "float_t": "float",
    "intptr_t": "intptr_t", "ssize_t": "intptr_t",
}

SCALARS = {
    "U8": "GLubyte GLboolean", "I8": "GLbyte", "U16": "GLushort", "I16": "GLshort",
    "U32": "GLuint GLenum GLbitfield GLhandleARB", "I32": "GLint GLsizei GLfixed GLclampx",
    "U64": "GLuint64 GLuint64EXT", "I64": "GLint64 GLint64EXT", "F16": "GLhalfNV",
    "F32": "GLfloat GLclampf", "F64": "GLdouble GLclampd",
    "SIZE": "GLintptr GLintptrARB GLsizeiptr GLsizeiptrARB GLvdpauSurfaceNV",
}
SCALAR_OF = {name: scalar for scalar, names in SCALARS.items() for name in names.split()}
KIND_OF = {"GLenum": "ENUM", "GLbitfield": "BITS", "GLboolean": "BOOL", "GLfixed": "FIXED",
           "GLclampx": "FIXED"}


def base_type(parameter: Parameter) -> str:
    return re.sub(r"const|\*|\s", "", parameter.type)


def arg_field(parameter: Parameter) -> str:
    """The member of DsArg that holds this parameter."""
    if "*" in parameter.type or parameter.type not in SCALAR_OF:
        return "p"
    return "d" if SCALAR_OF[parameter.type] in ("F32", "F64") else "i"


def element_count(command: Command, parameter: Parameter) -> tuple[str, int]:
    """Where an array's length comes from, and a factor. The factor is 0 if it is unknown."""
    names = [p.name for p in command.parameters]
    if parameter.length.isdigit():
        return "DS_COUNT_FIXED", int(parameter.length)
    match = re.fullmatch(r"(?:COMPSIZE\()?(\w+)\)?(?:\*(\d+))?", parameter.length)
    if match and match[1] in names:
        source = command.parameters[names.index(match[1])]
        if source.type in ("GLsizei", "GLuint", "GLint") and source.name != "bufSize":
            return str(names.index(match[1])), int(match[2] or 1)
    if {"pname", "buffer"} & set(names) and parameter.name in ("params", "data", "value", "param"):
        return "DS_COUNT_BY_NAME", 1
    return "DS_COUNT_FIXED", 0


def describe(command: Command, parameter: Parameter, groups: set[str]) -> str:
    base, depth = base_type(parameter), parameter.type.count("*")
    source, factor = "DS_COUNT_FIXED", 0
    if parameter.type == "void":
        kind = "VOID"
    elif base in ("GLchar", "GLcharARB") and "const" in parameter.type:
        kind = "STRING" if depth == 1 else "STRINGS"
    elif parameter is command.result and parameter.type == "const GLubyte *":
        kind = "STRING"
    elif depth == 1 and base in SCALAR_OF:
        source, factor = element_count(command, parameter)
        kind = "POINTER" if not factor else "ENUMS" if base == "GLenum" else "ARRAY"
    elif arg_field(parameter) == "p":
        kind = "POINTER"
    elif arg_field(parameter) == "d":
        kind = "REAL"
    else:
        kind = "ENUM" if parameter.name == "internalformat" else KIND_OF.get(base, "INT")
    group = parameter.group if parameter.group in groups else "Any"
    return (f'{{"{parameter.name}", DS_PARAM_{kind}, DS_SCALAR_{SCALAR_OF.get(base, "U8")}, '
            f"{source}, {factor}, DS_GROUP_{group}}}")


def declarations(command: Command) -> list[str]:
    return [f"{p.type} a{i}" for i, p in enumerate(command.parameters)]


def header(registry: Registry, commands: list[Command], enums: list[Enum],
           groups: set[str]) -> Iterator[str]:
    yield "#pragma once\n#include <stdint.h>"
    for text in registry.typedefs():
        yield re.sub(r"khronos_(\w+)", lambda match: KHRONOS_TYPES[match[1]], text)
    for enum in enums:
        yield f"#define {enum.name} {enum.value:#x}"
    for command in commands:
        types = ", ".join(p.type for p in command.parameters) or "void"
        yield f"typedef {command.result.type} (*DsProc_{command.name[2:]})({types});"
    names = ", ".join(f"DS_GROUP_{group}" for group in sorted(groups))
    yield f"typedef enum {{ DS_GROUP_Any, {names} }} DsEnumGroup;"
    yield f"#define DS_N_FUNCTIONS {len(commands)}"
    yield f"#define DS_MAX_PARAMS {max(len(command.parameters) for command in commands)}"


def tables(commands: list[Command], enums: list[Enum], groups: set[str]) -> Iterator[str]:
    yield '#include "remote/agent/gl/ds-enums.h"\n#include "remote/agent/gl/ds-function.h"'
    lists: dict[str, int] = {}
    rows = []
    for command in commands:
        result = describe(command, command.result, groups).replace(command.name, "result")
        text = ", ".join([*(describe(command, p, groups) for p in command.parameters), result])
        if text not in lists:
            lists[text] = len(lists)
            yield f"static const DsParam params{lists[text]}[] = {{{text}}};"
        rows.append(f'{{"{command.name}", params{lists[text]}, {len(command.parameters)}, '
                    f"DS_ROLE_{rule_for(command).role}}},")
    yield "const DsFunction ds_functions[DS_N_FUNCTIONS] = {"
    yield from rows
    yield "};"

    # Small values and bits mean nothing outside their group.
    best: dict[tuple[str, int], str] = {}
    for enum in sorted(enums, key=lambda e: e.rank):
        if 0 <= enum.value <= 0xFFFFFFFF:
            general = 0x100 <= enum.value and not re.search(r"_BITS?\d*(_[A-Z]+)?$", enum.name)
            for group in (*enum.groups, *([""] if general else [])):
                best.setdefault((group, enum.value), enum.name)
    yield "const DsEnumName ds_enum_names[] = {"
    count = 0
    for (group, value), name in sorted(best.items()):
        if not group or best.get(("", value)) != name:
            count += 1
            yield f'{{DS_GROUP_{group or "Any"}, {value:#x}, "{name}"}},'
    yield f"}};\nconst size_t ds_n_enum_names = {count};"


def invoke(command: Command, expression: str) -> tuple[str, str]:
    """The statements that keep the result of `expression`, and that return it."""
    if command.result.type == "void":
        return f"{expression};", ""
    return f"{command.result.type} result = {expression};", "return result;"


def to_arg(parameter: Parameter, name: str) -> str:
    field = arg_field(parameter)
    return f"{{.{field} = {'(const void *)' if field == 'p' else ''}{name}}}"


def arg_array(command: Command) -> str:
    values = ", ".join(to_arg(p, f"a{i}") for i, p in enumerate(command.parameters))
    return f"DsArg args[] = {{{values or '{0}'}}};"


def from_arg(parameter: Parameter, value: str) -> str:
    return f"({parameter.type}){value}.{arg_field(parameter)}"


def recorder(command: Command, name: str) -> Iterator[str]:
    """The path of a call that is captured, timed or hooked, for all functions of one signature."""
    values = ", ".join(from_arg(p, f"args[{i}]") for i, p in enumerate(command.parameters))
    run, finish = invoke(command, f"((DsProc_{command.name[2:]})proc)({values})")
    keep = f"*out = (DsArg){to_arg(command.result, 'result')};" if finish else "(void)out;"
    yield (f"static void invoke_{name}(DsProc proc, const DsArg *args, DsArg *out) "
           f"{{ (void)args; {run} {keep} }}")

    inputs = ", ".join([*declarations(command), "int id", f"DsProc_{command.name[2:]} proc"])
    finish = finish and f"return {from_arg(command.result, 'call.result')};"
    yield (f"static __attribute__((noinline, noclone, cold)) {command.result.type} {name}"
           f"({inputs}) {{ {arg_array(command)} DsCall call = {{.function = &ds_functions[id], "
           f".args = args}}; ds_hooks_call(&call, args, (DsProc)proc, invoke_{name}); {finish} }}")


def tracker(command: Command, head: str, target: str) -> Iterator[str]:
    """The function that does what the rules and the counters ask around a call, if they ask."""
    rule, counts = rule_for(command), counts_for(command)
    names = [f"a{i}" for i in range(len(command.parameters))]
    if not (rule.before or rule.after or rule.instead or counts):
        return

    def body(conditional: bool) -> str:
        rows = [(f"if ({c.when}) {{{{ {{}}; }}}}" if c.when else "{};", c) for c in counts
                if conditional or not c.when]
        run, finish = invoke(command, rule.instead.format(*names) or f"real({', '.join(names)})")
        return " ".join([f"DsProc_{command.name[2:]} real = {target};",
                         *(form.format(c.before) for form, c in rows),
                         f"{rule.before.format(*names)}; {run} {rule.after.format(*names)};",
                         *(form.format(c.after) for form, c in rows), finish])

    # Rare cases go to a function of their own, so that the common one stays a tail call.
    rare = " || ".join(count.when for count in counts if count.when)
    if rare:
        yield f"__attribute__((noinline, cold)) {head.format('rare')} {{ {body(True)} }}"
        run, finish = invoke(command, f"rare_{command.name}({', '.join(names)})")
        rare = f"if ({rare}) {{ {run} {finish or 'return;'} }}"
    yield f"{head.format('track')} {{ {rare} {body(False)} }}"


def wrapper(command: Command, index: int, record: str) -> Iterator[str]:
    rule = rule_for(command)
    names = [f"a{i}" for i in range(len(command.parameters))]
    head = f"static {command.result.type} {{}}_{command.name}"
    head += f"({', '.join(declarations(command)) or 'void'})"
    proc_type = f"DsProc_{command.name[2:]}"
    target = f"(({proc_type})ds_real[{index}])"

    tracking = list(tracker(command, head, target))
    yield from tracking
    if tracking:
        target = f"track_{command.name}"

    call = (f"ds_has_detour() ? {record}({', '.join([*names, str(index), target])}) "
            f": {target}({', '.join(names)})")
    if rule.role in DELIMITER_ROLES:
        yield (f"{head.format('wrap')} {{ {arg_array(command)} "
               f"DsCall call = {{.function = &ds_functions[{index}], .args = args}}; "
               f"ds_delimiter_before(&call); {call}; ds_delimiter_after(&call); }}")
    else:
        yield f"{head.format('wrap')} {{ {' '.join(invoke(command, call))} }}"


def wrappers(commands: list[Command]) -> Iterator[str]:
    for name in ("counters/ds-clock", "counters/ds-debug-output", "ds-delimiter", "ds-hooks",
                 "experiments/ds-experiments", "hardware/ds-hardware", "track/ds-count",
                 "track/ds-track"):
        yield f'#include "remote/agent/{name}.h"'
    recorders: dict[tuple[str, ...], str] = {}
    for index, command in enumerate(commands):
        signature = (command.result.type, *(p.type for p in command.parameters))
        if signature not in recorders:
            recorders[signature] = f"record{len(recorders)}"
            yield from recorder(command, recorders[signature])
        yield from wrapper(command, index, recorders[signature])
    yield "const DsProc ds_wrappers[DS_N_FUNCTIONS] = {"
    yield from (f"(DsProc)wrap_{command.name}," for command in commands)
    yield "};"


def main() -> None:
    registry = Registry(sys.argv[1])
    commands, enums = registry.commands(), registry.enums()
    groups = {group for enum in enums for group in enum.groups}
    for name, lines in (("ds-gl-api.h", header(registry, commands, enums, groups)),
                        ("ds-gl-tables.c", tables(commands, enums, groups)),
                        ("ds-gl-wrappers.c", wrappers(commands))):
        pathlib.Path(sys.argv[2], name).write_text("\n".join([BANNER, *lines, ""]))


if __name__ == "__main__":
    main()
