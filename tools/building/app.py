"""The build's steps, in order."""

from pathlib import Path

from filelock import FileLock

from tools.building.bundles import write_bundles
from tools.building.cache import empty_folder, fingerprint
from tools.building.compression import compress_folder
from tools.building.node import install_packages, run_node
from tools.building.paths import ROOT, STATIC, TOOLS, WORK, files_in

_VITE = ROOT / "node_modules/vite/bin/vite.js"
_STAMP = WORK / "built-from"


def build_app() -> None:
    """Does nothing if no input has changed. A second build waits for the first."""
    WORK.mkdir(exist_ok=True)
    with FileLock(WORK / "lock"):
        install_packages(ROOT)
        inputs = fingerprint(_inputs())
        if STATIC.exists() and _STAMP.exists() and _STAMP.read_text() == inputs:
            return
        write_bundles()
        # Built aside, so that a running server keeps a whole app, also when the build fails.
        site = empty_folder(WORK / "site")
        run_node(_VITE, "build")
        run_node(_VITE, "build", "--config", "service-worker/vite.config.ts")
        # After the service worker has listed the app's files, which these are not.
        run_node(_VITE, "build", "--config", "pwa/src/public/vite.config.ts")
        run_node(_VITE, "build", "--config", "service-worker/walks.vite.config.ts")
        compress_folder(site)
        if STATIC.exists():
            STATIC.rename(empty_folder(WORK / "previous") / "static")
        site.rename(STATIC)
        _STAMP.write_text(inputs)


def _inputs() -> list[Path]:
    settings = [ROOT / name for name in ("pyproject.toml", "package-lock.json", "vite.config.ts")]
    # `make lint` writes these types, perhaps at this moment, and the build does not read them.
    app = [path for path in files_in(ROOT / "pwa") if path.parent != ROOT / "pwa/src/generated"]
    return [*settings, *app, *files_in(ROOT / "service-worker"), *files_in(TOOLS)]
