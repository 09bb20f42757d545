from trailkeep.moderation.handlers import reports, routes

HANDLERS = [*routes.HANDLERS, *reports.HANDLERS]
