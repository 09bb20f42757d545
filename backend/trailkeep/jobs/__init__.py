"""Work that outlasts a request: stored in its transaction, and tried until it is done."""
