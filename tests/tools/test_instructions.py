"""`aicsim instructions` and the page that it generates."""


def test_the_page_is_current(aicsim):
    run = aicsim("instructions")
    assert run.status == 0
    page = (aicsim.root / "docs/instructions.md").read_text()
    assert run.output == page, "run: build/bin/aicsim instructions > docs/instructions.md"


def test_the_targets_differ(aicsim):
    rows = aicsim("instructions").output.splitlines()
    assert "| `TADD` | yes | yes |" in rows
    assert "| `TRANDOM` | no | yes |" in rows
