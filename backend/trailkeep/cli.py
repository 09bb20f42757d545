"""The ``trailkeep`` command. It exits with 1 if it finds flaws in the data, and with 2 if it cannot work."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> None:
    """Each kind of command is imported when it runs: the server's libraries take a second to load."""
    parser = _parser()
    flags = parser.parse_args(arguments)
    try:
        if flags.command == "convert":
            _convert(parser, flags)
        else:
            from trailkeep.operating import run

            run(parser, flags)
    except KeyboardInterrupt:
        parser.exit(130, "trailkeep: Interrupted.\n")


def _convert(parser: argparse.ArgumentParser, flags: argparse.Namespace) -> None:
    from trailkeep.converting import ConversionError, convert

    try:
        for note in convert(flags.source, flags.target, flags.order):
            print(note, file=sys.stderr)
    except ConversionError as error:
        parser.exit(error.status, f"trailkeep: {error}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="trailkeep", description="Build audio walks together.")
    commands = parser.add_subparsers(required=True, dest="command", metavar="COMMAND")

    add = partial(_add_on_data, commands)
    command = add("serve", "run the server")
    command.add_argument("--host", help="address to listen on (default: 127.0.0.1)")
    command.add_argument("--port", help="port to listen on; 0 takes a free one (default: 8000)")
    command.add_argument(
        "--workers", metavar="N", help="processes; more than 1 needs PostgreSQL (default: 1)"
    )
    command.add_argument("--tls-cert", metavar="FILE", help="serve HTTPS with this PEM certificate")
    command.add_argument("--tls-key", metavar="FILE", help="the certificate's private key")
    command.add_argument("--demo", action="store_true", help="fill a new data folder with things to try")
    command = add("backup", "save the database and all files, also while serving")
    command.add_argument("file", metavar="FILE", type=Path, help="a new file, such as walks.tar")
    command = add("restore", "go back to a backup, while no server runs")
    command.add_argument("file", metavar="FILE", type=Path, help="made by trailkeep backup")
    add("check", "look for damage in the database and files, also while serving")
    purpose = "look after accounts, also while serving"
    _add_admin(commands.add_parser("admin", help=purpose, description=purpose))
    purpose = "turn a route file into another format"
    command = commands.add_parser("convert", help=purpose, description=purpose)
    command.add_argument(
        "source", metavar="IN", type=Path, help="GPX, KML, KMZ, GeoJSON, CSV or a route's ZIP"
    )
    command.add_argument(
        "target", metavar="OUT", type=Path, help="ends in .gpx, .kml, .kmz, .geojson or .csv"
    )
    command.add_argument(
        "--order",
        choices=("lat-lon", "lon-lat"),
        help="which coordinate comes first in a table, whatever its headings say",
    )
    return parser


def _add_admin(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    add, roles = partial(_add_on_data, actions), ("member", "moderator", "admin")

    def add_for_someone(name: str, purpose: str) -> argparse.ArgumentParser:
        action = add(name, purpose)
        action.add_argument("who", metavar="WHO", help="a mail address, or an id")
        return action

    action = add("users", "list accounts: id, role, state, mail address, name, organisation")
    action.add_argument("words", metavar="WORD", nargs="*", help="in the name or the mail address")
    action.add_argument("--role", choices=("guest", *roles), help="default: all but guests")
    action = add("create", "make an account")
    action.add_argument("email", metavar="EMAIL")
    action.add_argument(
        "--name", dest="person", metavar="NAME", default="", help="default: the start of the address"
    )
    action.add_argument("--role", choices=roles, default="member", help="default: member")
    action.add_argument("--organisation", metavar="NAME", default="", help="default: none")
    add_for_someone("role", "change an account's role, which signs it out").add_argument(
        "role", choices=roles
    )
    add_for_someone("deactivate", "sign an account out, and keep it out")
    add_for_someone("activate", "let a deactivated account in again")
    action = add_for_someone(
        "sign-in-link", "print a link that signs in once, within 15 minutes; for a guest, a new recovery key"
    )
    action.add_argument(
        "--url", dest="public_url", metavar="URL", help="the server's address (default: from the settings)"
    )


def _add_on_data(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, purpose: str
) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=purpose, description=purpose)
    command.add_argument("--data", metavar="DIR", help="folder for the database and files (default: data)")
    command.add_argument("--database", metavar="URL", help="default: SQLite in the data folder")
    return command
