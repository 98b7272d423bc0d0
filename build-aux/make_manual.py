"""Fills a manual page in from a program's --help, so that the two cannot disagree.

    make_manual.py PROGRAM TEMPLATE OUTPUT

In the template, a line @OPTIONS@ stands for the program's options, and @COMMANDS@ for a subsection
on each of its commands. A command that has verbs, as `note` has, lists those in its own --help.
"""

import os
import pathlib
import re
import subprocess
import sys

OPTION = re.compile(r"^  (-\S+(?: --\S+)?) +(\S.*)$", re.MULTILINE)
COMMAND = re.compile(r"^  ([a-z]+)  +\S", re.MULTILINE)


def read_help(*command: str) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C"}
    return subprocess.run([*command, "--help"], env=environment, check=True, encoding="utf-8",
                          stdout=subprocess.PIPE).stdout


def escape(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-")


def describe_options(text: str) -> list[str]:
    return [f".TP\n\\fB{escape(names)}\\fR\n{escape(meaning)}."
            for names, meaning in OPTION.findall(text) if names not in ("-h, --help", "--json")]


def describe_command(program: str, name: str) -> list[str]:
    text = read_help(program, *name.split())
    if verbs := re.findall(rf"^  \S+ ({name} [a-z]+) ", text, re.MULTILINE):
        return [line for verb in verbs for line in describe_command(program, verb)]
    usage = text.splitlines()[1].strip()
    return [f'.SS "{name}"', f"\\fB{escape(usage)}\\fR", ".PP", escape(text.splitlines()[3]) + ".",
            *describe_options(text)]


def describe_commands(program: str) -> list[str]:
    return [line for name in COMMAND.findall(read_help(program))
            for line in describe_command(program, name)]


def main(program: str, template: str, output: str) -> None:
    lines = []
    for line in pathlib.Path(template).read_text(encoding="utf-8").splitlines():
        if line == "@OPTIONS@":
            lines += describe_options(read_help(program))
        elif line == "@COMMANDS@":
            lines += describe_commands(program)
        else:
            lines.append(line)
    pathlib.Path(output).write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
