"""The staff's queue: routes, contributions and reports."""
