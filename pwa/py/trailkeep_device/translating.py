"""Adding a language to a route, and taking one out of its stations. The route's own part is in its form."""

from msgspec.structs import replace

from trailkeep_core.content import StationContent, check_languages
from trailkeep_device.amending import amend
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.views import shown_stations


async def check_tags(device: Device, tags: list[str]) -> None:
    check_languages(tags)


async def remove_language(device: Device, route_id: str, language: str) -> int:
    """From all stations, or from none. Gives their number. The page asks first."""

    async def compose(tx: Transaction) -> dict[str, StationContent]:
        return {
            station.id: _without(station.content.normalised(), language)
            for station in await shown_stations(tx, route_id)
            if station.content.translations.get(language)
        }

    return await amend(device, route_id, (await device.records.run(compose)).keys(), compose)


def _without(station: StationContent, language: str) -> StationContent:
    return replace(
        station, translations={tag: each for tag, each in station.translations.items() if tag != language}
    )


COMMANDS = (check_tags, remove_language)
