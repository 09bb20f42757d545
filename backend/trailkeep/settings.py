"""What an operator can set. Each field is also the variable ``TRAILKEEP_<FIELD>``."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct


class SetupError(Exception):
    """The server cannot start as it is set up. The message is for the operator."""


class Settings(Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8000
    data: Path = Path("data")
    database: str = ""
    workers: Annotated[int, Meta(ge=1)] = 1
    tls_cert: Path | None = None
    tls_key: Path | None = None
    name: str = "Trailkeep"
    public_url: str = ""
    smtp_url: str = ""
    mail_from: str = ""
    operator_name: str = ""
    operator_address: str = ""
    operator_email: str = ""
    operator_phone: str = ""
    imprint_extra: str = ""
    privacy_extra: str = ""
    trusted_proxies: str = ""
    tile_url: str = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    tile_credit: str = "© OpenStreetMap contributors"
    map_archive: str = ""
    map_limit_mb: Annotated[int, Meta(ge=1)] = 50
    quota_mb: Annotated[int, Meta(ge=0)] = 2000
    disk_reserve_mb: Annotated[int, Meta(ge=0)] = 200

    def __post_init__(self) -> None:
        if self.tls_key and not self.tls_cert:
            raise SetupError("A TLS key needs its certificate: set --tls-cert too.")
        if self.public_url:
            url = urlsplit(self.public_url)
            if url.scheme not in ("http", "https") or not url.netloc or url.path.strip("/"):
                raise SetupError(
                    "TRAILKEEP_PUBLIC_URL must look like https://walks.example.org, with no path."
                )

    @classmethod
    def load(cls, environment: Mapping[str, str], flags: Mapping[str, str | None]) -> "Settings":
        """A flag wins over its variable."""
        given = {
            name: value
            for name in cls.__struct_fields__
            if (value := flags.get(name) or environment.get(f"TRAILKEEP_{name.upper()}")) is not None
        }
        try:
            return msgspec.convert(given, cls, strict=False, dec_hook=lambda _, text: Path(text))
        except msgspec.ValidationError as error:
            cause, _, name = str(error).removesuffix("`").partition(" - at `$.")
            wanted = cause.replace("`int`", "a whole number").removesuffix(", got `str`")
            raise SetupError(f"The setting {name} is not valid: {given[name]!r}. {wanted}.") from error

    def origin_at(self, host: str, port: int | None) -> str:
        host = f"[{host}]" if ":" in host else host
        return f"{'https' if self.tls_cert else 'http'}://{host}" + (f":{port}" if port else "")

    @property
    def public_origin(self) -> str:
        """The public address as a browser spells it in ``Origin``. Empty if none is set."""
        url = self.public_url.lower().rstrip("/")
        return url.removesuffix(":443" if url.startswith("https:") else ":80")
