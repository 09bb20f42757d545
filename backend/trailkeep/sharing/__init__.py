"""Who else has a resource, of whatever kind: shares, links, ownership, search and the trash."""
