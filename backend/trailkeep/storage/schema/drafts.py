"""Routes, with their stations, history, groups and files."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Double,
    Index,
    LargeBinary,
    Table,
    UniqueConstraint,
)

from trailkeep.storage.schema.columns import column, link, metadata, optional

routes = Table(
    "routes",
    metadata,
    link("id", "resources.id", primary_key=True),
    column("version", BigInteger),  # The resource's, at the last save of title, description and path.
    column("station_count", BigInteger),
    column("highest_rank"),  # That any station has had: a place at the end needs no search.
    column("stamps"),
    column("content"),
)

paths = Table(
    "paths",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("sha256", primary_key=True),
    column("points", LargeBinary),
)

stations = Table(
    "stations",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("id", primary_key=True),
    column("creator_id"),
    column("version", BigInteger),
    column("removed", Boolean),
    column("fingerprint"),
    column("folded_title"),
    column("stamps"),
    column("content"),
    Index(None, "route_id", "version"),
)

versions = Table(
    "versions",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("version", BigInteger, primary_key=True),
    column("place", BigInteger, primary_key=True),  # 0 for the write itself, then what it set aside.
    optional("station_id"),  # Null for the route's own fields.
    column("kind"),
    column("author_id"),  # The history outlasts its authors.
    column("at", Double),
    column("content"),
)

locks = Table(
    "locks",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("station_id", primary_key=True),
    column("id"),
    column("key_hash"),
    link("session", "sessions.secret_hash", index=True),
    link("user_id", "users.id", index=True),
    column("operation"),
    column("active_at", Double),
    column("sending_until", Double),
)

codes = Table(
    "codes",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("digits", unique=True),
    column("behind_door", Boolean),
)

unsent_reports = Table(
    "unsent_reports",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    link("session", "sessions.secret_hash", primary_key=True, index=True),
    column("unsent", BigInteger),
    column("at", Double),
)

knocks = Table(
    "knocks",
    metadata,
    column("id", primary_key=True),
    link("route_id", "resources.id"),
    link("user_id", "users.id", index=True),
    column("admitted", Boolean),
    column("at", Double),
    UniqueConstraint("route_id", "user_id"),
)

files = Table(
    "files",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("sha256", primary_key=True),
    column("kind"),
    column("length", BigInteger),
    column("created_at", Double),
    column("named", Boolean),  # By a save, and so for good by the history.
)

uploads = Table(
    "uploads",
    metadata,
    column("id", primary_key=True),  # Names the partial file, whose size is the upload's offset.
    link("route_id", "resources.id"),
    link("user_id", "users.id", index=True),
    column("sha256"),
    column("length", BigInteger),
    column("touched_at", Double),
    UniqueConstraint("route_id", "user_id", "sha256"),
)
