"""The ``trailkeep`` command in processes of its own, on loopback."""

import asyncio
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT

import httpx

from tests.forked import Forked
from tests.unit.server.harness import Browser, ok
from trailkeep.cli import main
from trailkeep.settings import Settings

# Seconds after which something counts as not happening, even on a busy machine.
PATIENCE = 60
# No connection is used again just as the server closes it for being idle.
LIMITS = httpx.Limits(keepalive_expiry=1)


async def eventually(condition):
    """For what announces itself in no way, such as a file's growth."""
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class AsyncForked(Forked):
    """Like asyncio's process."""

    @classmethod
    async def start(cls, *arguments, env):
        process = cls(*arguments, env=env)
        process.stdout, process.stderr = await _stream(process.stdout), await _stream(process.stderr)
        return process

    async def wait(self):
        await eventually(lambda: self.returncode is not None)
        return self.returncode


async def _stream(pipe):
    reader = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), pipe)
    return reader


class Server:
    def __init__(self, data, database, workers=1, flags=()):
        self._flags = flags
        self.settings = Settings(data=data, database=database, workers=workers)
        self.url = "http://127.0.0.1"
        self.process = None
        self.log = ""
        self._browsers = []

    async def start(self):
        """On a new port each time, since the old one may have been given away. Its browsers follow."""
        serve = ("serve", "--port", 0, "--workers", self.settings.workers, *self._flags)
        if self.settings.workers == 1:
            self.process = await AsyncForked.start(main, self._command(serve), env=_environment())
        else:  # Workers start from the command's script.
            self.process = await self.spawn(*serve, stderr=PIPE)
        self._logging = asyncio.create_task(self._keep_log())
        ready = await asyncio.wait_for(self.process.stdout.readline(), PATIENCE)
        if not ready:
            await self._logging
        assert ready, self.log
        self.url = ready.split()[-1].decode()
        for browser in self._browsers:
            browser.base_url = self.url

    async def kill(self):
        """With its workers."""
        if not self._logging.done():  # Once all have ended, the group's id may be another's.
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        await self.process.stdout.read()
        await self.process.wait()
        await self._logging

    async def aclose(self):
        for browser in self._browsers:
            await browser.aclose()
        if self.process:
            await self.kill()

    async def spawn(self, *arguments, stderr=STDOUT):
        return await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("trailkeep"),
            *self._command(arguments),
            stdout=PIPE,
            stderr=stderr,
            env=_environment(),
            process_group=0,
        )

    async def run(self, *arguments, largest_file=None):
        """Another command on the same data. Gives its exit status, and all that it printed."""
        process = await self.spawn(*arguments)
        if largest_file:  # Its imports take far longer than this.
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (largest_file, largest_file))
        try:
            printed, _ = await asyncio.wait_for(process.communicate(), PATIENCE)
        finally:
            if process.returncode is None:
                process.kill()
        return process.returncode, printed.decode()

    def browser(self, like=None):
        """With another browser's session, if one is given."""
        # Loading the certificate authorities takes longer than many a test, and nothing here speaks TLS.
        browser = Browser(base_url=self.url, trust_env=False, verify=False, timeout=PATIENCE, limits=LIMITS)
        if like:
            browser.cookies.update(like.cookies)
        self._browsers.append(browser)
        return browser

    async def guest(self):
        browser = self.browser()
        browser.id = ok(await browser.post("/api/session"))["id"]
        return browser

    def _command(self, arguments):
        return [*map(str, arguments), "--data", str(self.settings.data), "--database", self.settings.database]

    async def _keep_log(self):
        while text := await self.process.stderr.read(1 << 16):
            self.log += text.decode(errors="replace")


def _environment():
    # Under a size limit, Python would leave bytecode files that are cut short.
    return os.environ | {"TRAILKEEP_DISK_RESERVE_MB": "0", "PYTHONDONTWRITEBYTECODE": "1"}


def cookie_of(browser):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in browser.cookies.items())}
