"""Resources of any kind, and who has them."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Table,
    Text,
    text,
)

from trailkeep.storage.schema.columns import column, link, loose, metadata, optional

resources = Table(
    "resources",
    metadata,
    column("id", primary_key=True),
    column("kind"),
    Column("owner_id", Text, ForeignKey("users.id"), nullable=False, index=True),
    loose("heir_id", "users.id"),  # Has been offered the ownership.
    column("title"),
    column("folded_text"),  # What a search looks through.
    column("version", BigInteger),
    column("changed_by"),
    column("changed_at", Double),
    column("opened_at", Double),
    optional("trashed_at", Double),
    column("active_at", Double),  # A route's code admits, and stays reserved, counting from here.
    column("stage"),  # Anything but "draft" is read-only.
    column("editing"),  # What the owner lets the others change.
)

# Resources that were deleted for good. Their ids are not given out again.
erased = Table("erased", metadata, column("id", primary_key=True))

# Written by a restore: up to this version, what a device fetched in that earlier epoch is still so.
past_epochs = Table(
    "past_epochs",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    column("epoch", primary_key=True),
    column("version", BigInteger),
)

grants = Table(
    "grants",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    link("user_id", "users.id", primary_key=True, index=True),
    column("source", primary_key=True),
    column("role"),
    column("created_at", Double),
    column("used_at", Double),
    optional("ends_at", Double),
    column("sending_until", Double),
    Index(None, "ends_at", sqlite_where=text("ends_at > 0"), postgresql_where=text("ends_at > 0")),
)

team_shares = Table(
    "team_shares",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    link("team_id", "teams.id", primary_key=True, index=True),
    column("role"),
)

# People who left something that a team of theirs still has.
departures = Table(
    "departures",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    link("user_id", "users.id", primary_key=True, index=True),
)

links = Table(
    "links",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    column("role", primary_key=True),
    column("id"),
    column("token_hash", unique=True),
    optional("ends_at", Double),
)

receipts = Table(
    "receipts",
    metadata,
    link("resource_id", "resources.id", primary_key=True),
    column("operation", primary_key=True),
    column("request_hash"),
    column("answer"),
    sqlite_with_rowid=False,  # One tree to write at each save, not two.
)
