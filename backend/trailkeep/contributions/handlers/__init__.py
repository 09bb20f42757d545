from trailkeep.contributions.handlers import api

HANDLERS = [*api.HANDLERS]
