"""What `aicsim exec` does around a command, done around the tests of this process."""

import os
import sys
from dataclasses import dataclass

from aicsim import native


@dataclass
class Summary:
    status: int
    text: str


class Gathering:
    """Inside another gathering, such as that of a pytest that started this one, it only judges tests."""

    def __init__(self, record: str) -> None:
        self._process = os.getpid()
        path = os.fsencode(os.path.abspath(record) if record else "")
        self._handle = native.checked(native.library().aicsim_gathering_open(path))
        variables = dict(line.partition("=")[::2] for line in native.text().splitlines())
        self._before = {name: os.environ.get(name) for name in variables}
        os.environ.update(variables)
        if variables:
            stand_ins = variables["PYTHONPATH"].split(os.pathsep)[0]
            sys.path.insert(0, stand_ins)

    def judge(self, test: str) -> Summary:
        status = native.checked(native.library().aicsim_gathering_judge(self._handle, os.fsencode(test)))
        return Summary(status, native.text())

    def close(self) -> Summary:
        for name, value in self._before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        if os.getpid() != self._process:
            return Summary(0, "")
        return Summary(native.checked(native.library().aicsim_gathering_close(self._handle)), native.text())
