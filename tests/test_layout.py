import re
from pathlib import Path

import gops_solver

ORDER = ["game", "matrix", "solver", "tablebase", "formats", "players", "walk", "analysis", "openspiel", "web", "cli"]
PACKAGE = Path(gops_solver.__file__).parent


def test_each_package_imports_only_from_those_before_it():
    imports = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), used)
        for path in PACKAGE.rglob("*.py")
        for used in re.findall(r"(?:from|import) gops_solver\.(\w+)", path.read_text(encoding="utf-8"))
    }
    assert ("solver", "matrix") in imports
    layered = [(user, used) for user, used in imports if user in ORDER and used in ORDER]
    assert [(user, used) for user, used in layered if ORDER.index(used) > ORDER.index(user)] == []
    assert ("matrix", "game") not in imports
