"""Processes forked from one that has already imported the server, which saves a second at each start."""

import multiprocessing
import os
import sys
from types import ModuleType

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "sqlalchemy.dialects.postgresql.psycopg",
        "sqlalchemy.dialects.sqlite",
        "trailkeep.cli",
        "trailkeep.operating",
        "trailkeep.server",
        "uvicorn.protocols.http.auto",
        "uvicorn.protocols.websockets.auto",
    ]
)


class Forked:
    """Calls a module's function in a process group of its own. Otherwise like `subprocess.Popen`."""

    def __init__(self, function, *arguments, env, log=None):
        """Errors are appended to the log file. Without one they go to the pipe `stderr`."""
        output, errors = _CONTEXT.Pipe(duplex=False), _CONTEXT.Pipe(duplex=False)
        # As a daemon, it ends with the tests even if one of them forgets it.
        self._process = _CONTEXT.Process(
            target=_run, args=(function, arguments, env, output[1], errors[1], log), daemon=True
        )
        _start(self._process)
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate
        self.stdout, self.stderr = _reading_end(*output), _reading_end(*errors)

    @property
    def returncode(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.returncode


def _start(process):
    """With the main module hidden, which the child would run again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        process.start()
    finally:
        sys.modules["__main__"] = main


def _reading_end(reader, writer):
    with reader, writer:
        return os.fdopen(os.dup(reader.fileno()))


def _run(function, arguments, environment, output, errors, log):
    multiprocessing.current_process().daemon = False  # A daemon may not start processes.
    os.setpgid(0, 0)
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = bool(environment.get("PYTHONDONTWRITEBYTECODE"))
    with output, errors:
        os.dup2(output.fileno(), sys.stdout.fileno())
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND) if log else errors.fileno(), sys.stderr.fileno())
    function(*arguments)
