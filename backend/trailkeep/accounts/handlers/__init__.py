from trailkeep.accounts.handlers import account, signing

HANDLERS = [*signing.HANDLERS, *account.HANDLERS]
