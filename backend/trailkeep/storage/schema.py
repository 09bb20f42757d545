"""The tables. Times are Unix seconds; hashes are hex SHA-256; ``content`` and ``stamps`` are JSON."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _column(name: str, kind: type[TypeEngine[Any]] = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, autoincrement=False, **options)


def _link(name: str, target: str, **options: Any) -> Column[Any]:
    """Goes when its target goes."""
    return Column(name, Text, ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


def _optional(name: str, kind: type[TypeEngine[Any]] = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, **options)


def _loose(name: str, target: str) -> Column[Any]:
    """Is cleared when its target goes."""
    return Column(name, Text, ForeignKey(target, ondelete="SET NULL"), index=True)


# One row. Versions can be compared only within an epoch.
server = Table("server", metadata, _column("epoch", primary_key=True))

# One row: what the admins have decided.
policy = Table("policy", metadata, _column("content"))

organisations = Table(
    "organisations",
    metadata,
    _column("id", primary_key=True),
    _column("name"),
    _column("created_at", Double),
)

# A guest has the role "guest" and no mail address.
users = Table(
    "users",
    metadata,
    _column("id", primary_key=True),
    _column("name"),
    _column("folded_name"),
    _column("colour"),
    _column("role", index=True),
    _optional("email", unique=True),
    _column("language"),
    _loose("organisation_id", "organisations.id"),
    _column("active", Boolean),
    _optional("password_hash"),
    _optional("recovery_hash", unique=True),
    _column("stored_bytes", BigInteger),
    _column("created_at", Double),
)

# Who a guest has become. Versions and stamps go on naming the guest.
merges = Table(
    "merges",
    metadata,
    _column("guest_id", primary_key=True),
    _link("user_id", "users.id", index=True),
)

sessions = Table(
    "sessions",
    metadata,
    _column("secret_hash", primary_key=True),
    _link("user_id", "users.id", index=True),
    _column("user_agent"),
    _column("created_at", Double),
    _column("used_at", Double),
)

# What a link in a mail, or one that the command line prints, stands for.
tickets = Table(
    "tickets",
    metadata,
    _column("id", primary_key=True),
    _column("token_hash", unique=True),
    _column("purpose"),
    _column("email", index=True),
    _column("return_to"),
    Column("resource_id", Text, ForeignKey("resources.id", ondelete="CASCADE"), index=True),
    _optional("role"),
    _column("wrong_codes", BigInteger),
    _column("created_at", Double),
    _column("ends_at", Double),
    _optional("used_at", Double),
)

invitation_codes = Table(
    "invitation_codes",
    metadata,
    _column("id", primary_key=True),
    _column("code_hash", unique=True),
    _column("note"),
    _loose("organisation_id", "organisations.id"),
    _column("uses_left", BigInteger),
    _column("created_at", Double),
    _column("ends_at", Double),
)

teams = Table(
    "teams",
    metadata,
    _column("id", primary_key=True),
    _column("name"),
    Column("organisation_id", Text, ForeignKey("organisations.id"), index=True),
    _column("created_at", Double),
)

memberships = Table(
    "memberships",
    metadata,
    _link("team_id", "teams.id", primary_key=True),
    _link("user_id", "users.id", primary_key=True, index=True),
    _column("admin", Boolean),
    _column("joined_at", Double),
)

jobs = Table(
    "jobs",
    metadata,
    _column("id", primary_key=True),
    _column("content"),
    _column("attempts", BigInteger),
    _column("last_error"),
    _column("due_at", Double, index=True),
    _column("ends_at", Double),
)

# What staff did. It names people and things in words, since they may be gone.
audit_log = Table(
    "audit_log",
    metadata,
    _column("id", primary_key=True),
    _column("actor"),
    _column("action"),
    _column("content"),
    _column("at", Double, index=True),
)

attempts = Table(
    "attempts",
    metadata,
    _column("rate"),
    _column("subject"),
    _column("at", Double, index=True),
    Index(None, "rate", "subject", "at"),
)

resources = Table(
    "resources",
    metadata,
    _column("id", primary_key=True),
    _column("kind"),
    Column("owner_id", Text, ForeignKey("users.id"), nullable=False, index=True),
    _loose("heir_id", "users.id"),  # Has been offered the ownership.
    _column("title"),
    _column("folded_text"),  # What a search looks through.
    _column("version", BigInteger),
    _column("changed_by"),
    _column("changed_at", Double),
    _column("opened_at", Double),
    _optional("trashed_at", Double),
    _column("active_at", Double),  # A route's code admits, and stays reserved, counting from here.
    _column("editing"),  # What the owner lets the others change.
)

# Resources that were deleted for good. Their ids are not given out again.
erased = Table("erased", metadata, _column("id", primary_key=True))

# Written by a restore: up to this version, what a device fetched in that earlier epoch is still so.
past_epochs = Table(
    "past_epochs",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _column("epoch", primary_key=True),
    _column("version", BigInteger),
)

grants = Table(
    "grants",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _link("user_id", "users.id", primary_key=True, index=True),
    _column("source", primary_key=True),
    _column("role"),
    _column("created_at", Double),
    _column("used_at", Double),
    _optional("ends_at", Double),
    _column("sending_until", Double),
    Index(None, "ends_at", sqlite_where=text("ends_at > 0"), postgresql_where=text("ends_at > 0")),
)

team_shares = Table(
    "team_shares",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _link("team_id", "teams.id", primary_key=True, index=True),
    _column("role"),
)

# People who left something that a team of theirs still has.
departures = Table(
    "departures",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _link("user_id", "users.id", primary_key=True, index=True),
)

links = Table(
    "links",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _column("role", primary_key=True),
    _column("id"),
    _column("token_hash", unique=True),
    _optional("ends_at", Double),
)

receipts = Table(
    "receipts",
    metadata,
    _link("resource_id", "resources.id", primary_key=True),
    _column("operation", primary_key=True),
    _column("request_hash"),
    _column("answer"),
    sqlite_with_rowid=False,  # One tree to write at each save, not two.
)

routes = Table(
    "routes",
    metadata,
    _link("id", "resources.id", primary_key=True),
    _column("version", BigInteger),  # The resource's, at the last save of title, description and path.
    _column("station_count", BigInteger),
    _column("highest_rank"),  # That any station has had: a place at the end needs no search.
    _column("stamps"),
    _column("content"),
)

paths = Table(
    "paths",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("sha256", primary_key=True),
    _column("points", LargeBinary),
)

stations = Table(
    "stations",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("id", primary_key=True),
    _column("creator_id"),
    _column("version", BigInteger),
    _column("removed", Boolean),
    _column("fingerprint"),
    _column("folded_title"),
    _column("stamps"),
    _column("content"),
    Index(None, "route_id", "version"),
)

versions = Table(
    "versions",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("version", BigInteger, primary_key=True),
    _column("place", BigInteger, primary_key=True),  # 0 for the write itself, then what it set aside.
    _optional("station_id"),  # Null for the route's own fields.
    _column("kind"),
    _column("author_id"),  # The history outlasts its authors.
    _column("at", Double),
    _column("content"),
)

locks = Table(
    "locks",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("station_id", primary_key=True),
    _column("id"),
    _column("key_hash"),
    _link("session", "sessions.secret_hash", index=True),
    _link("user_id", "users.id", index=True),
    _column("operation"),
    _column("active_at", Double),
    _column("sending_until", Double),
)

codes = Table(
    "codes",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("digits", unique=True),
    _column("behind_door", Boolean),
)

unsent_reports = Table(
    "unsent_reports",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _link("session", "sessions.secret_hash", primary_key=True, index=True),
    _column("unsent", BigInteger),
    _column("at", Double),
)

knocks = Table(
    "knocks",
    metadata,
    _column("id", primary_key=True),
    _link("route_id", "resources.id"),
    _link("user_id", "users.id", index=True),
    _column("admitted", Boolean),
    _column("at", Double),
    UniqueConstraint("route_id", "user_id"),
)

files = Table(
    "files",
    metadata,
    _link("route_id", "resources.id", primary_key=True),
    _column("sha256", primary_key=True),
    _column("kind"),
    _column("length", BigInteger),
    _column("created_at", Double),
    _column("named", Boolean),  # By a save, and so for good by the history.
)

uploads = Table(
    "uploads",
    metadata,
    _column("id", primary_key=True),  # Names the partial file, whose size is the upload's offset.
    _link("route_id", "resources.id"),
    _link("user_id", "users.id", index=True),
    _column("sha256"),
    _column("length", BigInteger),
    _column("touched_at", Double),
    UniqueConstraint("route_id", "user_id", "sha256"),
)
