"""Reads the Khronos registry, gl.xml."""

import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    group: str
    length: str


@dataclass(frozen=True)
class Command:
    name: str
    stem: str  # without "gl" and the vendor's suffix
    result: Parameter
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Enum:
    name: str
    value: int
    groups: tuple[str, ...]
    rank: tuple[bool, bool]  # of names that share a value, the lowest is shown


def _parameter(element: ElementTree.Element) -> Parameter:
    name = element.findtext("name", "")
    text = "".join(element.itertext())
    return Parameter(name, text[:text.rindex(name)].strip(), element.get("group", ""),
                     element.get("len", ""))


class Registry:
    def __init__(self, path: str) -> None:
        self._root = ElementTree.parse(path).getroot()
        vendors = {e.get("name", "").split("_")[1] for e in self._root.iter("extension")}
        self._suffix = re.compile("(" + "|".join(sorted(vendors)) + ")$")

    def typedefs(self) -> list[str]:
        texts = ("".join(e.itertext()) for e in self._root.findall("types/type"))
        return [text for text in texts if not text.startswith("#include")]

    def commands(self) -> list[Command]:
        commands = []
        for element in self._root.findall("commands/command"):
            result = _parameter(element.findall("proto")[0])
            parameters = tuple(_parameter(p) for p in element.findall("param"))
            stem = self._suffix.sub("", result.name[2:])
            commands.append(Command(result.name, stem, result, parameters))
        return sorted(commands, key=lambda command: command.name)

    def enums(self) -> list[Enum]:
        core = {e.get("name") for e in self._root.findall("feature/require/enum")}
        enums: dict[str, Enum] = {}
        for element in self._root.findall("enums/enum"):
            name = element.get("name", "")
            groups = tuple(filter(None, element.get("group", "").split(",")))
            rank = (name not in core, bool(self._suffix.search(name)))
            enums.setdefault(name, Enum(name, int(element.get("value", ""), 0), groups, rank))
        return list(enums.values())
