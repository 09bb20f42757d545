"""Each way of installing gives the whole app. The wheel's test builds all but the compressed copies anew."""

import os
import shutil
import subprocess
import sys
import venv
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import launch_options
from tools.building.compression import CACHE
from tools.building.paths import ROOT, STATIC, STEPS

RUNTIME = ["library-*.bundle", "boot-*.zip", "msgspec-*.wasm", "pyodide.asm-*.mjs", "pyodide-*/*.wasm"]

GPX = """<?xml version="1.0" encoding="windows-1252"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">
  <metadata><name>Mühlenweg</name></metadata>
  <wpt lat="50.001" lon="8.001"><name>Alte Mühle</name></wpt>
</gpx>""".encode("windows-1252")


@pytest.fixture(autouse=True)
def compressed_copies(tmp_path, monkeypatch):
    """They are named by their content's hash, and take a minute to make."""
    monkeypatch.setenv("TRAILKEEP_COMPRESSED", str(shutil.copytree(CACHE, tmp_path / "compressed")))


def test_a_wheel_built_from_the_source_archive_holds_the_app(tmp_path):
    # With no options, `build` makes the source archive and then the wheel from that.
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("*.whl")

    # Other bytes from the same source would make every device download its runtime again.
    with ZipFile(wheel) as archive:
        for pattern in RUNTIME:
            (path,) = STATIC.glob(f"assets/{pattern}")
            name = f"trailkeep/static/{path.relative_to(STATIC).as_posix()}"
            assert archive.read(name) == path.read_bytes(), name

    with installed_and_serving(wheel, tmp_path) as url:
        import_a_route(url)


def test_installing_the_last_commit_from_git_builds_the_app(tmp_path, monkeypatch):
    shutil.copytree(STEPS / "library", tmp_path / "steps/library")
    monkeypatch.setenv("TRAILKEEP_STEPS", str(tmp_path / "steps"))
    with installed_and_serving(f"git+{ROOT.as_uri()}", tmp_path) as url:
        import_a_route(url)


@contextmanager
def installed_and_serving(requirement, folder):
    venv.create(folder / "venv", symlinks=True)
    programs = folder / "venv/bin"
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    # Most modules of the dependencies are never imported.
    install = [*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", requirement]
    subprocess.run(install, cwd=folder, check=True)

    without_node = {"PATH": os.fspath(programs), "TRAILKEEP_TILE_URL": "", "TRAILKEEP_DISK_RESERVE_MB": "0"}
    command = [programs / "trailkeep", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=without_node, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def import_a_route(url):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options()).new_page(locale="en-GB")
        page.goto(url)
        page.get_by_label("Import a file").set_input_files(
            {"name": "walk.gpx", "mimeType": "application/gpx+xml", "buffer": GPX}
        )
        page.get_by_role("button", name="Create draft").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Mühlenweg", timeout=30_000)
        page.goto(url)
        expect(page.get_by_text("Mühlenweg")).to_be_visible(timeout=30_000)
        page.wait_for_selector("html[data-offline-ready]", state="attached")
