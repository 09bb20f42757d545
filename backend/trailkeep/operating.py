"""The commands that work on a server's data."""

import argparse
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from trailkeep.admin import shell
from trailkeep.backups import databases, occupancy
from trailkeep.backups.checking import check
from trailkeep.backups.creating import back_up
from trailkeep.backups.failures import explained
from trailkeep.backups.restoring import restore
from trailkeep.server import link_origin, serve
from trailkeep.settings import Settings, SetupError
from trailkeep.storage.location import described
from trailkeep.storage.once import run_once
from trailkeep.wording import catalogue
from trailkeep_core.problems import Problem


def run(parser: argparse.ArgumentParser, flags: argparse.Namespace) -> None:
    commands = {"serve": _serve, "backup": _back_up, "restore": _restore, "check": _check, "admin": _admin}
    try:
        commands[flags.command](Settings.load(os.environ, vars(flags)), flags)
    except SetupError as error:
        parser.exit(2, f"trailkeep: {error}\n")


def _serve(settings: Settings, flags: argparse.Namespace) -> None:
    with suppress(KeyboardInterrupt):
        serve(settings, demo=flags.demo)


def _back_up(settings: Settings, flags: argparse.Namespace) -> None:
    flaws = back_up(settings, flags.file)
    print(f"The backup of {described(settings)} is in {flags.file}.")
    _report(flaws, "The backup holds everything else.")


def _restore(settings: Settings, flags: argparse.Namespace) -> None:
    restored = restore(settings, flags.file)
    taken = datetime.fromtimestamp(restored.created_at, UTC)
    print(f"Restored the backup of {taken:%Y-%m-%d %H:%M} UTC into {described(settings)}.")
    if restored.set_aside:
        print(f"The data folder's SQLite database is moved to {restored.set_aside}.")
    if restored.saved:
        print(f"The database that it replaced is saved in {restored.saved}.")
    _report(restored.flaws, "Everything else is restored.")


def _check(settings: Settings, flags: argparse.Namespace) -> None:
    print(f"Checking {described(settings)}.")
    _report(check(settings), "Nothing was changed.")
    print("The database and all files are in order.")


def _admin(settings: Settings, flags: argparse.Namespace) -> None:
    database, command = databases.existing(settings), shell.COMMANDS[flags.action]
    flags.origin = link_origin(settings, settings.port)
    with explained("Nothing was changed"), occupancy.shared(settings):
        with database.snapshot() as connection:  # Opening an older one would migrate it with no backup.
            databases.require_present_revision(connection)
        try:
            lines = run_once(
                settings, time.time, lambda tx: command(tx, flags), writing=flags.action != "users"
            )
        except Problem as problem:
            sentence = catalogue("problems", "en")[problem.code]
            raise SetupError(sentence.format_map(problem.details.facts)) from problem
    for line in lines:
        print(line)


def _report(flaws: Iterable[str], closing: str) -> None:
    count = 0
    for flaw in flaws:
        print(flaw, flush=True)
        count += 1
    if count:
        print(f"Found {count} {'flaw' if count == 1 else 'flaws'}. {closing}")
        raise SystemExit(1)
