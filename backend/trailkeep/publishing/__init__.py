"""From a draft to a public walk: submitting, deciding, editions, copies and withdrawal."""
