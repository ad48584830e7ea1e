"""Finds the `twinsmith` command. Nothing is ever downloaded."""

import os
import shutil
from pathlib import Path

from ._errors import ServerError

VARIABLE = "TWINSMITH_BIN"


def find_command() -> list[str]:
    if named := os.environ.get(VARIABLE):
        path = named if Path(named).is_file() else shutil.which(named)
        if path is None:
            raise ServerError(f"{VARIABLE} is {named!r}, which is no file. Point it at the `twinsmith` command.")
        return _runnable(Path(path))

    here = Path.cwd()
    for folder in (here, *here.parents):
        if installed := shutil.which("twinsmith", path=folder / "node_modules" / ".bin"):
            return [installed]
    if on_path := shutil.which("twinsmith"):
        return [on_path]

    package = Path(__file__).resolve().parent
    if package.match("python/src/twinsmith") and (built := package.parents[2] / "dist/cli/launch.cjs").is_file():
        return _runnable(built)
    raise ServerError(
        f"The `twinsmith` command, which serves the twins, is not in a node_modules folder at or above {here}, "
        f"nor on the PATH. Run `npm ci` in a clone of Twinsmith, then set {VARIABLE} to its dist/cli/launch.cjs."
    )


def _runnable(path: Path) -> list[str]:
    if path.suffix not in (".js", ".cjs"):
        return [str(path.absolute())]
    node = shutil.which("node")
    if node is None:
        raise ServerError("Twinsmith's server needs Node.js 20.19 or newer, and `node` is not on the PATH.")
    return [node, str(path.absolute())]
