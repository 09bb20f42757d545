"""What the server says about itself."""

from typing import Any

from litestar import Request, get
from litestar.routes import HTTPRoute

from trailkeep.access import policy
from trailkeep.web import openapi
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import endpoint
from trailkeep_core.wire import Config, Health


@endpoint("GET", "/api/health", {200: Health})
async def get_health(call: Call) -> Answer:
    """The server is up."""
    return call.json(Health("ok"))


@endpoint("GET", "/api/config", {200: Config})
async def get_config(call: Call) -> Answer:
    """The settings that the app needs."""
    settings, maps = call.services.settings, call.state.maps
    archive, decided = maps.about if maps else None, await call.services.database.read(policy.read)
    has_mail = bool(settings.smtp_url)
    return call.json(
        Config(
            settings.tile_url,
            settings.tile_credit,
            archive,
            settings.name,
            has_mail,
            decided,
            settings.public_origin,
        )
    )


@get("/api/schema/openapi.json")
async def get_description(request: Request[Any, Any, Any]) -> Answer:
    state = request.app.state
    if "description" not in state:
        routes = [route for route in request.app.routes if isinstance(route, HTTPRoute)]
        options = [handler.opt for route in routes for handler in route.route_handlers]
        state.description = openapi.describe(entry["contract"] for entry in options if "contract" in entry)
    return Call(request).json(state.description)


HANDLERS = [get_health, get_config, get_description]
