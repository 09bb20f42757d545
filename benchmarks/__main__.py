"""Usage: python -m benchmarks [NAME ...]"""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    converting,
    crowd,
    field_day,
    first_visit,
    heap,
    keeping,
    large_upload,
    long_route,
    maps,
    public_map,
    saves,
    scaling,
    start,
    tray,
    walk_pages,
)
from benchmarks.bench import Bench
from benchmarks.peers import serve_peers
from benchmarks.results import table

BENCHMARKS = {
    "start": start,
    "first-visit": first_visit,
    "keeping": keeping,
    "heap": heap,
    "saves": saves,
    "crowd": crowd,
    "field-day": field_day,
    "large-upload": large_upload,
    "scaling": scaling,
    "long-route": long_route,
    "converting": converting,
    "tray": tray,
    "maps": maps,
    "walk-pages": walk_pages,
    "public-map": public_map,
}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    load, results = os.getloadavg()[0], []
    with serve_peers() as peers_port:
        for name in names or BENCHMARKS:
            print(f"Measuring {name} …", file=sys.stderr)
            with TemporaryDirectory() as folder, ExitStack() as running:
                for result in BENCHMARKS[name].measure(Bench(Path(folder), peers_port, running)):
                    print(f"  {result.work}: {result.ours}", file=sys.stderr)  # In case a later one fails.
                    results.append(result)
    print(table(results))
    print(f"\n{os.cpu_count()} cores, load {load:.1f} before the run.")


main(sys.argv[1:])
