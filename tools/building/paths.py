"""Where the build reads and writes."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "tools/building"
BROWSER_PYTHON = ROOT / "pwa/py"
PYODIDE = ROOT / "node_modules/pyodide"

WORK = ROOT / ".build"
STEPS = Path(os.environ.get("TRAILKEEP_STEPS") or WORK)
BUNDLES = WORK / "python"
STATIC = ROOT / "backend/trailkeep/static"


def files_in(folder: Path) -> list[Path]:
    """Sorted, and without the bytecode that merely running the code leaves behind."""
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
