"""Builds the wheel with CMake. It needs no package from an index, so `pip install` works without one.

With `pip wheel --config-settings build-dir=DIR`, an existing build is used.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
(VERSION,) = re.findall(r"project\(aicsim VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
INFO = f"aicsim-{VERSION}.dist-info"
METADATA = f"""Metadata-Version: 2.1
Name: aicsim
Version: {VERSION}
Summary: Simulator and checker of PTO-ISA kernels for the Ascend AICore
License: Apache-2.0
Requires-Python: >=3.9
"""

Settings = Optional[dict[str, str]]
# A name in the wheel, its bytes, and its permissions.
Member = tuple[str, bytes, int]


def install(build: Path, prefix: Path) -> None:
    def cmake(*words: object) -> None:
        subprocess.run(["cmake", *map(str, words)], check=True)

    if not (build / "CMakeCache.txt").exists():
        cmake("-S", ROOT, "-B", build, "-DAICSIM_TESTS=OFF", "-DAICSIM_WERROR=OFF")
    cmake("--build", build, "--target", "aicsim_manual", "--parallel", len(os.sched_getaffinity(0)))
    cmake("--install", build, "--prefix", prefix, "--strip")
    cmake("--install", build, "--prefix", prefix, "--component", "bundled")


def files_below(folder: Path, name_in_wheel: str) -> Iterator[Member]:
    """A wheel has no links, so a library goes in under the name of its link alone."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    linked = {path.resolve() for path in files if path.is_symlink()}
    for path in files:
        if path not in linked:
            mode = 0o755 if os.access(path, os.X_OK) else 0o644
            yield f"{name_in_wheel}/{path.relative_to(folder)}", path.read_bytes(), mode


def members_of(prefix: Path) -> list[Member]:
    python = prefix / "lib/aicsim/python"
    entry_points = (python / INFO / "entry_points.txt").read_text()
    texts = {
        "METADATA": METADATA,
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: aicsim\nRoot-Is-Purelib: false\nTag: {TAG}\n",
        "entry_points.txt": entry_points + "[console_scripts]\naicsim = aicsim.__main__:main\n",
        "LICENSE": (ROOT / "LICENSE").read_text(),
    }
    members = [*files_below(python / "aicsim", "aicsim"), *files_below(prefix, "aicsim/native")]
    members += [(f"{INFO}/{name}", text.encode(), 0o644) for name, text in texts.items()]
    record = "".join(f"{name},sha256={_digest(data)},{len(data)}\n" for name, data, _ in members)
    return [*members, (f"{INFO}/RECORD", f"{record}{INFO}/RECORD,,\n".encode(), 0o644)]


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: object = None
) -> str:
    wheel = Path(wheel_directory, f"aicsim-{VERSION}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch).resolve() / "prefix"
        install(Path((config_settings or {}).get("build-dir", f"{scratch}/build")), prefix)
        with zipfile.ZipFile(wheel, "w") as archive:
            for name, data, mode in members_of(prefix):
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (0o100000 | mode) << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """Of the last commit."""
    name = f"aicsim-{VERSION}"
    archive = Path(sdist_directory, f"{name}.tar.gz").absolute()
    information = f"--add-virtual-file={name}/PKG-INFO:{METADATA}"
    subprocess.run(
        ["git", "archive", f"--prefix={name}/", information, "-o", archive, "HEAD"], cwd=ROOT, check=True
    )
    return archive.name
