"""Counts 18 queens on a local Dask cluster, and prints the count and the seconds it took.

Usage: dask_queens.py WORKERS. Starting the cluster is not timed.
"""

import sys
import time

import backtrail as bt
import backtrail.dask
from distributed import Client

if __name__ == "__main__":
    workers = int(sys.argv[1])
    with Client(n_workers=workers, threads_per_worker=1, dashboard_address=None) as client:
        started = time.perf_counter()
        print(backtrail.dask.count(bt.queens(18), client), time.perf_counter() - started)
