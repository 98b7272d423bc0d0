"""Writes a stub for each function of EGL and GLES 3.2: stubs.py INCLUDE_FOLDER OUTPUT."""

import pathlib
import re
import sys

HEADERS = ["EGL/egl.h", "GLES3/gl32.h"]
PROTOTYPE = re.compile(r"^(?:EGLAPI|GL_APICALL) (.+?)(?:EGL|GL_)APIENTRY (\w+) \((.*)\);", re.M)

functions = [function for header in HEADERS
             for function in PROTOTYPE.findall(pathlib.Path(sys.argv[1], header).read_text())]
lines = [f"#include <{header}>" for header in HEADERS]
lines += ['#include "tests/programs/android/loader.h"', "Entry entries[] = {"]
lines += [f'{{.name = "{name}", .stub = (Proc){name}}},' for _, name, _ in functions]
lines += ["{0}};"]
for index, (result, name, parameters) in enumerate(functions):
    arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", "" if parameters == "void" else parameters))
    lines.append(f"{result}{name}({parameters}) {{ {'' if result == 'void ' else 'return'} "
                 f"((__typeof__(&{name}))top_of({index}))({arguments}); }}")
pathlib.Path(sys.argv[2]).write_text("\n".join(lines) + "\n")
