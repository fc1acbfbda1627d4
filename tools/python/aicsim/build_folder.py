"""Prints the program of a PyPTO build folder as JSON, for `aicsim program`. It needs no other package."""

import ast
import contextlib
import enum
import io
import json
import os
import re
import runpy
import sys
import traceback
import types
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ArgDirection = enum.Enum("ArgDirection", "SCALAR IN OUT INOUT")

# Those that torch and aicsim spell differently.
TYPE_OF_TORCH_NAME = {
    "float32": "float",
    "float16": "half",
    "float8_e4m3fn": "float8_e4m3",
    "float8_e8m0fnu": "float8_e8m0",
    "float4_e2m1fn_x2": "float4_e2m1x2",
}


class BadFolder(Exception):
    pass


def run_config(path: Path) -> Json:
    interface = types.ModuleType("simpler.task_interface")
    vars(interface)["ArgDirection"] = ArgDirection
    sys.modules.update({"simpler": types.ModuleType("simpler"), interface.__name__: interface})
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path.name}:{lines[-1]}" if lines else path.name
        raise BadFolder(f"{place}: {type(error).__name__}: {error}") from None


def required(table: object, key: str, owner: str) -> Any:
    if not isinstance(table, dict) or key not in table:
        raise BadFolder(f"{owner} has no `{key}`")
    return table[key]


def kernel_of(entry: Json, folder: Path) -> Json:
    owner = "an entry of KERNELS"
    kernel = {key: required(entry, key, owner) for key in ("func_id", "core_type")}
    kernel["source"] = relative(required(entry, "source", owner), folder)
    kernel["extra_include_dirs"] = [relative(path, folder) for path in entry.get("extra_include_dirs", [])]
    if entry.get("name"):
        kernel["name"] = entry["name"]
    return kernel


def relative(path: object, folder: Path) -> str:
    whole = folder / os.path.expandvars(str(path))
    return str(whole.relative_to(folder) if whole.is_relative_to(folder) else whole)


def parameter_of(name: str, value: ast.expr) -> Json:
    """Reads `torch.zeros((2, 8), dtype=torch.int32)` and its like. Anything else leaves the shape open."""
    maker = ast.unparse(value.func) if isinstance(value, ast.Call) else ""
    if isinstance(value, ast.Constant) or maker.rpartition(".")[2].startswith("c_"):
        return {"name": name, "scalar": True}
    parameter: Json = {"name": name, "zeros": maker == "torch.zeros"}
    if not isinstance(value, ast.Call) or not maker.startswith("torch."):
        return parameter
    for argument in value.args:
        if isinstance(argument, (ast.Tuple, ast.List)) and maker != "torch.tensor":
            with contextlib.suppress(ValueError):
                parameter["shape"] = list(ast.literal_eval(argument)) or [1]
    for keyword in value.keywords:
        if keyword.arg == "dtype" and isinstance(keyword.value, ast.Attribute):
            parameter["type"] = TYPE_OF_TORCH_NAME.get(keyword.value.attr, keyword.value.attr)
    return parameter


def stated_parameters(runner: Path) -> list[Json]:
    try:
        module = ast.parse(runner.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise BadFolder(f"debug/run.py is not Python: {error}") from None
    functions = [f for f in module.body if isinstance(f, ast.FunctionDef) and f.name == "_inline_inputs"]
    values: dict[str, ast.expr] = {}
    for statement in functions[-1].body if functions else []:
        if isinstance(statement, ast.Assign):
            values[ast.unparse(statement.targets[0])] = statement.value
        elif isinstance(statement, ast.Return) and isinstance(statement.value, (ast.List, ast.Tuple)):
            names = [ast.unparse(item) for item in statement.value.elts]
            stated = [parameter_of(name, values[name]) for name in names if name in values]
            return sorted(stated, key=lambda one: "scalar" in one) if len(stated) == len(names) else []
    return []


def named_parameters(orchestration: Path, tensor_count: int) -> list[Json]:
    """Only the names are taken from the text. The orchestration itself says if the count is wrong."""
    text = orchestration.read_text(errors="replace")
    parameters: list[Json] = []
    for kind, least in ("tensor", tensor_count), ("scalar", 0):
        uses = re.findall(rf"(\w+)\s*=[^;=]*\borch_args\.{kind}\((\d{{1,3}})\)", text)
        names = {int(index): name.removeprefix("ext_") for name, index in reversed(uses)}
        for index in range(max(least, max(names, default=-1) + 1)):
            parameters.append({"name": names.get(index, f"{kind}{index}"), "scalar": kind == "scalar"})
    return parameters


def describe(folder: Path) -> Json:
    config = run_config(folder / "kernel_config.py")
    orchestration = required(config, "ORCHESTRATION", "kernel_config.py")
    source = relative(required(orchestration, "source", "ORCHESTRATION"), folder)
    if not (folder / source).is_file():
        raise BadFolder(f"the orchestration's source, {source}, does not exist")
    program = {
        "source": source,
        "function_name": required(orchestration, "function_name", "ORCHESTRATION"),
        "kernels": [kernel_of(entry, folder) for entry in required(config, "KERNELS", "kernel_config.py")],
    }
    if orchestration.get("config_name"):
        program["config_name"] = orchestration["config_name"]
    directions = [one for one in orchestration.get("signature", []) if one is not ArgDirection.SCALAR]
    runner = folder / "debug/run.py"
    parameters = stated_parameters(runner) if runner.is_file() else []
    parameters = parameters or named_parameters(folder / source, len(directions))
    for parameter, direction in zip(parameters, directions):
        parameter["written"] = direction is not ArgDirection.IN
    runtime = config.get("RUNTIME_CONFIG", {}).get("runtime", "tensormap_and_ringbuffer")
    return {"version": 1, "runtime": runtime, "programs": [program], "parameters": parameters}


if __name__ == "__main__":
    try:
        print(json.dumps(describe(Path(sys.argv[1]))))
    except (BadFolder, OSError) as problem:
        sys.exit(str(problem))
    except (TypeError, AttributeError) as problem:
        sys.exit(f"kernel_config.py has a value of the wrong type: {problem}")
