"""The Python side of aicsim: `pytest --aicsim`, and the reader of PyPTO's build folders."""
