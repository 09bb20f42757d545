"""What the public puts on the map, its votes, and what moderators tell it."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Table, Text

from trailkeep.storage.schema.columns import column, link, metadata, optional

_COUNTS = ("account_likes", "account_dislikes", "guest_likes", "guest_dislikes")

# What the map reads comes first: SQLite reaches a column only through all the bytes before it.
contributions = Table(
    "contributions",
    metadata,
    column("id", primary_key=True),
    Column("route_id", Text, ForeignKey("resources.id", ondelete="CASCADE"), index=True),
    column("review"),
    column("category"),
    column("status"),
    *(column(name, BigInteger) for name in _COUNTS),
    column("created_at", Double),
    column("changed_at", Double),
    column("geometry"),
    link("author_id", "users.id", index=True),
    column("revision", BigInteger),
    column("first_write"),  # Its hash, by which a late repeat is known.
    column("corrected", Boolean),
    optional("photo"),  # The hash of the bytes that were sent.
    column("title"),
    column("name"),
    column("description"),
    column("reason"),
    column("reply"),
    # It holds all that lists filter and sort by, so that they read only the rows that they show.
    Index("ix_contributions_listed", "review", "created_at", "id", "route_id", "category", *_COUNTS),
)

removed_contributions = Table("removed_contributions", metadata, column("id", primary_key=True))

# Only the served form is stored, as files/<id>/<sha256>. No folder is used twice, so erasing races nothing.
contribution_photos = Table(
    "contribution_photos",
    metadata,
    column("id", primary_key=True),
    Column("contribution_id", Text, ForeignKey("contributions.id", ondelete="CASCADE"), index=True),
    link("user_id", "users.id", index=True),
    column("sent_sha256"),
    column("sha256"),
    column("length", BigInteger),
    column("created_at", Double),
)

# A vote that was taken back stays as 0, so that a change of mind does not count as one more voter.
votes = Table(
    "votes",
    metadata,
    link("contribution_id", "contributions.id", primary_key=True),
    link("user_id", "users.id", primary_key=True, index=True),
    column("vote", BigInteger),
    column("by_account", Boolean),
)

# At most one row: the categories and the closing date, once a moderator has changed them.
participation = Table("participation", metadata, column("content"))

news = Table(
    "news",
    metadata,
    column("id", primary_key=True),
    column("title"),
    column("text"),
    column("created_at", Double, index=True),
)
