"""What the public sees of routes, and what it says about that."""

from sqlalchemy import (
    BigInteger,
    Double,
    Table,
    UniqueConstraint,
)

from trailkeep.storage.schema.columns import column, link, metadata, optional

publications = Table(
    "publications",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    optional("name", unique=True),  # In the walk's address. It never changes.
    optional("live", BigInteger),  # The number of the edition that is public.
    optional("source_id", index=True),  # The route that this one is a copy of.
    column("content"),
    column("card"),  # What the catalogue shows and searches.
    column("folded_text"),
)

# Every name that a walk has had. It outlasts the route, so that a leaflet never leads to a stranger's.
walk_names = Table("walk_names", metadata, column("name", primary_key=True))

# One that is returned or recalled is deleted, so only a route's last can be waiting.
editions = Table(
    "editions",
    metadata,
    column("id", primary_key=True),
    link("route_id", "resources.id"),
    column("number", BigInteger),
    column("credit"),
    column("submitted_at", Double),
    optional("approved_at", Double, index=True),
    UniqueConstraint("route_id", "number"),
)

# An edition is made of versions from the route's history, which never change.
edition_parts = Table(
    "edition_parts",
    metadata,
    link("edition_id", "editions.id", primary_key=True),
    column("version", BigInteger, primary_key=True),
)

# A station's permanent address. It stays when the station goes.
signs = Table(
    "signs",
    metadata,
    column("short", primary_key=True),
    link("route_id", "resources.id"),
    column("station_id"),
    UniqueConstraint("route_id", "station_id"),
)

erased_files = Table(
    "erased_files",
    metadata,
    link("route_id", "resources.id", primary_key=True),
    column("sha256", primary_key=True),
)

reports = Table(
    "reports",
    metadata,
    column("id", primary_key=True),
    column("about"),  # The path of a public page.
    column("text"),
    column("contact"),
    column("created_at", Double),
)
