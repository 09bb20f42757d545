from trailkeep.walks.handlers import catalogue, export, saving, walk

HANDLERS = [*catalogue.HANDLERS, *walk.HANDLERS, *export.HANDLERS, *saving.HANDLERS]
