"""An installed tree works from wherever it is moved to."""

import subprocess


def test_a_moved_installation_runs_its_example(aicsim):
    prefix, moved = aicsim.folder / "prefix", aicsim.folder / "moved here"
    subprocess.run(["cmake", "--install", aicsim.program.parent.parent, "--prefix", prefix], check=True)
    prefix.rename(moved)
    program = moved / "bin/aicsim"
    libraries = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    assert f"{moved}/bin/../lib/libaicsim.so" in libraries

    example = moved / "share/doc/aicsim/examples/race/mean_row.cpp"
    run = subprocess.run(
        [program, "run", example, "--arg", "rows=1"], env=aicsim.env, capture_output=True, text=True
    )
    assert run.returncode == 1 and "error[race]" in run.stdout
