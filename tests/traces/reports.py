"""Reports written by hand, which `aicsim merge` renders without compiling anything."""

import json


def location(line, text, label="", file="add.cpp", **more):
    code = text.encode()
    column = len(code) - len(code.lstrip()) + 1
    length = code.index(b";") + 1 - column
    return {
        "file": file,
        "line": line,
        "label": label,
        "text": text,
        "column": column,
        "length": length,
        **more,
    }


def race(shift=0, comment="", **more):
    return {
        "rule": "race",
        "severity": "error",
        "message": "`TADD` may read `a` before `TLOAD` has written it",
        "locations": [
            location(24 + shift, "    TADD(c, a, b);" + comment, "V reads UB [0x0, 0x4000)"),
            location(21 + shift, "    TLOAD(a, src);", "MTE2 writes UB [0x0, 0x4000)"),
        ],
        "notes": ["nothing orders MTE2 before V"],
        "args": {"n": 1, "x": "x.npy"},
        "count": 64,
        "fix": "set and wait for a flag",
        **more,
    }


def kernel(file="add.cpp", findings=(), reason=None, **more):
    obstacle = {"obstacle": {"reason": reason}} if reason else {}
    return {"file": file, "entry": "add", "arch": "a2a3", "findings": list(findings), **obstacle, **more}


def write(aicsim, name, *kernels, **more):
    aicsim.write(name, json.dumps({"schema": 1, "kernels": list(kernels), **more}))
    return name


def render(aicsim, *kernels, options=()):
    return aicsim("merge", write(aicsim, "in.json", *kernels), *options)


# Markup, an escape sequence, and the byte 0xff as a report spells it.
AWKWARD = 'a <b> & "c" ]]> [x](y) {0} \x1b[31m é \uf7ff'


EDITS = [
    {"file": "add.cpp", "line": 22, "column": 1, "text": "    set_flag(x);\r\n    wait_flag(x);\r\n"},
    {"file": "a b/#1.cpp", "line": 7, "column": 10, "text": " pipe_barrier(PIPE_V);"},
]


def assorted():
    """One kernel of each outcome, with awkward text wherever a user's can be."""
    awkward = race(message=AWKWARD, fix=AWKWARD, notes=[AWKWARD], edits=EDITS)
    caller = {"file": "/usr/include/outer.h", "line": 3}
    awkward["locations"][0] = location(7, f'\tf("é"); // {AWKWARD}', AWKWARD, "a b/#1.cpp", callers=[caller])
    return [
        kernel("a b/#1.cpp", [awkward, race()]),
        kernel("clean.cpp"),
        kernel("hang.cpp", reason=AWKWARD),
        kernel("warned.cpp", [race(severity="warning", locations=[])]),
    ]
