"""Dependencies point one way, and each class has one definition."""

import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = ["isa", "models", "sim", "traces", "tools"]


def test_no_layer_includes_a_later_one():
    includes = [
        (path.relative_to(ROOT), included)
        for layer in LAYERS
        for path in (ROOT / layer).rglob("*.[ch]pp")
        for included in re.findall(r'^#include ["<](\w+)/', path.read_text(), re.MULTILINE)
        if included in LAYERS
    ]
    assert len(includes) > 100
    assert [(path, used) for path, used in includes if LAYERS.index(used) > LAYERS.index(path.parts[0])] == []


def part_of(path):
    """An inner folder, or else a file of a layer's own with its header."""
    return path.parent if len(path.parts) > 2 else path.with_suffix("")


def test_inner_folders_make_no_cycle():
    uses = defaultdict(set)
    for layer in LAYERS:
        for path in (path.relative_to(ROOT) for path in (ROOT / layer).rglob("*.[ch]pp")):
            included = re.findall(rf'^#include "({layer}/[^"]+)"', (ROOT / path).read_text(), re.MULTILINE)
            uses[part_of(path)] |= {part_of(Path(name)) for name in included} - {part_of(path)}
    assert Path("models/execution") in uses[Path("models/timing")]
    TopologicalSorter(uses).prepare()


def test_no_two_headers_define_one_class():
    """The linker would merge their inline members without a word, which shows only at -O0."""
    definition = re.compile(r"^(?:class|struct) (\w+)(?: final)?(?: : [^{;]*)? \{", re.MULTILINE)
    names = Counter(
        (namespace[1], name)
        for layer in LAYERS
        for path in (ROOT / layer).rglob("*.hpp")
        if "include" not in path.relative_to(ROOT).parts
        and (namespace := re.search(r"^namespace ([\w:]+)", path.read_text(), re.MULTILINE))
        for name in set(definition.findall(path.read_text()))
    )
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []
