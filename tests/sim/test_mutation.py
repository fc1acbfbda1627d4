"""Each way of breaking a clean kernel is reported exactly when the oracle says that it is a fault."""

from oracle.mutation import KINDS, try_mutants


def test_every_faulty_mutant_is_caught(aicsim, monkeypatch):
    monkeypatch.setenv("AICSIM_CACHE", aicsim.env["AICSIM_CACHE"])
    kernel = aicsim.write("mean_row.cpp", (aicsim.root / "examples/race/mean_row.cpp").read_text())
    outcomes = {
        (kind, outcome) for kind, outcome, _ in try_mutants(aicsim.program, kernel, ["--arg", "rows=3"])
    }
    assert outcomes == {(kind, "caught") for kind in KINDS}
