from trailkeep.admin.handlers import organisations, people, running

HANDLERS = [*people.HANDLERS, *organisations.HANDLERS, *running.HANDLERS]
