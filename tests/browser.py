"""How tests and benchmarks start Chromium."""

import os
import re
import shutil
from functools import cache
from importlib.resources import files
from typing import Any

# Without these Chromium calls its maker's servers, and tests are to reach loopback only.
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# A browser lives for seconds in a test, which is too short for optimising Python's WebAssembly to pay.
BRIEF_FLAGS = ["--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"]
# The address bar's suggestions are web pages, which each launch would load though nobody sees them.
_UNUSED_FEATURES = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"]


def installed_chromium() -> str | None:
    """None leaves the choice to Playwright, which then uses the browser that it downloaded itself."""
    return os.environ.get("TRAILKEEP_CHROMIUM") or shutil.which("chromium")


def launch_options() -> dict[str, Any]:
    """Keyword arguments for Playwright's `launch` and `launch_persistent_context`."""
    executable = installed_chromium()
    # The channel asks for the full browser, as people have it, in place of Playwright's headless shell.
    browser = {"executable_path": executable} if executable else {"channel": "chromium"}
    disabled = ",".join(_disabled_by_playwright() + _UNUSED_FEATURES)
    return {**browser, "headless": True, "args": [*QUIET_FLAGS, f"--disable-features={disabled}"]}


@cache
def _disabled_by_playwright() -> list[str]:
    """Chromium heeds only the last `--disable-features`, so ours has to repeat Playwright's."""
    driver = files("playwright").joinpath("driver/package/lib/coreBundle.js").read_text("utf-8")
    listed = driver.partition("disabledFeatures = [")[2].partition("].filter")[0]
    features = re.findall(r'^ *"(\w+)",?$', listed, re.MULTILINE)
    assert features, "Playwright's list of disabled features has moved."
    return features
