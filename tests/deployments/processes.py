"""Watching the processes of a cluster that a test started."""

import re
import time
from collections import defaultdict
from contextlib import suppress

import psutil


def started_in(folder):
    """Orphans too. Ray overwrites its workers' environment with their titles, so the working folder is the mark."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd() == str(folder) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def replicas_in(folder):
    stages = defaultdict(list)
    for process in started_in(folder):
        with suppress(psutil.Error):
            if title := re.search(r"ServeReplica:hopscout:(\w+)", " ".join(process.cmdline())):
                stages[title[1]].append(process)
    return stages


def eventually(check, within_s=90):
    deadline = time.monotonic() + within_s
    while not (outcome := check()) and time.monotonic() < deadline:
        time.sleep(0.3)
    return outcome
