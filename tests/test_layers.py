"""Dependencies point one way."""

import re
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
