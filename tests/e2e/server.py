"""The real server in a process of its own, with a clock that a test can move."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.forked import Forked
from trailkeep.pages import files
from trailkeep.server import serve
from trailkeep.settings import Settings

TRAILKEEP = Path(sys.executable).with_name("trailkeep")


class Server:
    def __init__(self, folder, *, movable_clock=True, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.port = 0
        self._clock = folder / "clock"
        self._clock.write_text("0")
        self._log = folder / "server.log"
        self._settings = {"tile_url": "", "disk_reserve_mb": 0, "data": self.data, **settings}
        self.start(movable_clock=movable_clock)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log.read_text()

    def start(self, *, movable_clock=True):
        with self._log.open("a") as log:
            if movable_clock:
                self.process = Forked(_serve, self._clock, env=self._environment(), log=self._log)
                self.process.stderr.close()
            else:
                self.process = subprocess.Popen(
                    [TRAILKEEP, "serve"],
                    env=self._environment(),
                    stdout=subprocess.PIPE,
                    stderr=log,
                    text=True,
                )
        ready = self.process.stdout.readline()
        assert ready, self.log
        self.port = int(ready.rpartition(":")[2])

    def set_up_token(self):
        """Of the link that a first start prints, which makes the first admin."""
        self.process.stdout.readline()
        return self.process.stdout.readline().strip().rpartition("/")[2]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self, **settings):
        self.kill()
        self._settings |= settings
        self.start()

    def command(self, *arguments):
        """Runs `trailkeep` on this server's data, as its operator would."""
        done = subprocess.run(
            [TRAILKEEP, *arguments], env=self._environment(), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def own_copy_of_the_app(self):
        """Serves from a folder that the test can change."""
        self.kill()
        uncompressed = shutil.ignore_patterns("*.br", "*.gz")
        site = shutil.copytree(files.STATIC, self._clock.with_name("site"), ignore=uncompressed)
        self.start()
        return site

    def _environment(self):
        settings = {**self._settings, "port": self.port}
        return os.environ | {f"TRAILKEEP_{name.upper()}": str(value) for name, value in settings.items()}

    def advance(self, seconds):
        later = self._clock.with_suffix(".next")
        later.write_text(str(float(self._clock.read_text()) + seconds))
        later.replace(self._clock)


@contextmanager
def serving(folder, **settings):
    server = Server(folder, **settings)
    try:
        yield server
    finally:
        server.kill()
    assert "Traceback" not in server.log


def _serve(offset):
    if (site := offset.with_name("site")).exists():
        files.STATIC = site.resolve()
    serve(Settings.load(os.environ, {}), clock=lambda: time.time() + float(offset.read_text()))
