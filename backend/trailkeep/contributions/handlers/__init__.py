from trailkeep.contributions.handlers import api, exports, public, staff

HANDLERS = [*api.HANDLERS, *exports.HANDLERS, *public.HANDLERS, *staff.HANDLERS]
