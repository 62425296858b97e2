"""A small tenant's search among many tenants, against the same search alone. Exits with 1 over 1.5 times as long.

python -m benchmarks.many_tenants FOLDER       with HOPSCOUT_TEXT__URL set, on that OpenSearch

Both models are stand-ins that cost next to nothing, so that their time does not hide the stores'. All tenants share
one vocabulary. The two systems are asked in turn, after every tenant has been searched once. FOLDER keeps the data
for a later run with --keep; without that, the stores made here are removed.
"""

import argparse
import asyncio
import random
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil

from hopscout.filters import digest
from hopscout.requests import SearchRequest
from hopscout.settings import Settings
from tests.conftest import SERVER_URLS
from tests.isolation.system import as_caller, opened
from tests.standins.models import HashEmbedders
from tests.stores.servers import remove_indexes

MOST_SLOWDOWN = 1.5
WORDS = [f"word{number}" for number in range(5000)]
FREQUENCIES = [1 / rank for rank in range(1, len(WORDS) + 1)]


def prose(random_, length):
    return " ".join(random_.choices(WORDS, FREQUENCIES, k=length))


def documents(tenant, count):
    """Each names another's title, so that there are leads to follow."""
    random_ = random.Random(tenant)
    texts = (f"{prose(random_, 60)}. See Project P{random_.randrange(count)}." for _ in range(count))
    return [{"id": f"doc-{n}", "title": f"Project P{n}", "text": text} for n, text in enumerate(texts)]


async def fill(system, tenants, count):
    waiting = iter(tenants)

    async def work():
        for tenant in waiting:
            if [each.documents for each in await as_caller(system.service(), tenant).collections()] != [count]:
                await system.add(tenant, "docs", documents(tenant, count))

    await asyncio.gather(*(work() for _ in range(8)))


async def milliseconds(service, tenant, query, effort):
    began = time.perf_counter()
    result = await as_caller(service, tenant).search(["docs"], SearchRequest(query=query, effort=effort, top_k=5))
    if result.degraded or not result.sources:
        sys.exit(f"A search of {tenant} found {len(result.sources)} sources, degraded: {result.degraded}")
    return (time.perf_counter() - began) * 1000


def footprint():
    process = psutil.Process()
    maps = len(process.memory_maps(grouped=False))
    memory = process.memory_info().rss / 1e6
    return f"{process.num_fds()} open files, {process.num_threads()} threads, {maps} mappings, {memory:.0f} MB"


async def measure(arguments, lone, crowded):
    others, random_ = [f"tenant-{number}" for number in range(arguments.tenants - 1)], random.Random(0)
    embedders = HashEmbedders(dimension=384)
    async with opened(lone, embedders) as alone, opened(crowded, embedders) as among:
        for system in (alone, among):
            await fill(system, ["small"], arguments.documents)
        services = alone.service(), among.service()
        await milliseconds(services[0], "small", prose(random_, 8), "standard")
        print(f"One tenant searched: {footprint()}")
        await fill(among, others, arguments.documents)
        if not arguments.searches:
            return True
        for tenant in others:
            await milliseconds(services[1], tenant, prose(random_, 8), "fast")
        print(f"Every tenant searched: {footprint()}\n| Effort | Alone, median ms | Among them | Ratio |")
        ratios = []
        for effort in ("fast", "standard"):
            queries = [prose(random_, 8) for _ in range(arguments.searches)]
            times = [[await milliseconds(service, "small", query, effort) for service in services] for query in queries]
            quiet, busy = map(statistics.median, zip(*times, strict=True))
            ratios.append(busy / quiet)
            print(f"| {effort} | {quiet:.1f} | {busy:.1f} | {ratios[-1]:.2f} |", flush=True)
        return max(ratios) <= MOST_SLOWDOWN


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tenants", type=int, default=1000)
    parser.add_argument("--documents", type=int, default=20, help="for each tenant")
    parser.add_argument("--searches", type=int, default=60, help="for each effort; 0 only fills the stores")
    parser.add_argument("--keep", action="store_true")
    arguments = parser.parse_args()
    both = [
        Settings(data_dir=folder, text={"url": SERVER_URLS["text"], "prefix": f"bench_{digest(str(folder))}"})
        for folder in (arguments.folder.resolve() / name for name in ("tenant-alone", "tenant-among-many"))
    ]
    try:
        sys.exit(not asyncio.run(measure(arguments, *both)))
    finally:
        for settings in () if arguments.keep else both:
            shutil.rmtree(settings.data_dir, ignore_errors=True)
            if settings.text.url:
                remove_indexes(settings.text)


if __name__ == "__main__":
    main()
