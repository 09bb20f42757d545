from trailkeep.accounts.handlers import account, export, signing

HANDLERS = [*signing.HANDLERS, *account.HANDLERS, *export.HANDLERS]
