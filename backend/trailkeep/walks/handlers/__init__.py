from trailkeep.walks.handlers import catalogue, export, walk

HANDLERS = [*catalogue.HANDLERS, *walk.HANDLERS, *export.HANDLERS]
