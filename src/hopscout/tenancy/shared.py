"""What is kept in Redis or Valkey: windows for rates, leases for what is in use, and each tenant's totals."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from limits.aio.storage import RedisStorage
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from hopscout.settings.auth import RedisSettings
from hopscout.settings.stores import secret
from hopscout.tenancy.windows import Windows

_CONNECTIONS = 32
# A pool is a sorted set of "amount:id", scored by when each lease lapses on the server's clock.
_TAKE = """
local pool, member, amount, limit, seconds = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
redis.call('ZREMRANGEBYSCORE', pool, '-inf', now)
local held = amount
for _, lease in ipairs(redis.call('ZRANGE', pool, 0, -1)) do held = held + string.match(lease, '^%d+') end
if held <= limit then
  redis.call('ZADD', pool, now + seconds, member)
  redis.call('EXPIRE', pool, math.max(math.ceil(seconds), redis.call('TTL', pool) + 1))
end
return held
"""


class SharedCounts:
    FAILURES = (RedisError, OSError)  # a timeout is an OSError

    def __init__(self, settings: RedisSettings) -> None:
        url, self._prefix = str(settings.url), settings.prefix
        tls = {"ssl_ca_certs": str(settings.ca_file)} if settings.ca_file and url.startswith("rediss") else {}
        password = secret(settings.password_env, "auth.redis.password_env")
        self._pool: Any = BlockingConnectionPool.from_url(url, password=password, max_connections=_CONNECTIONS, **tls)
        self._redis: Any = Redis(connection_pool=self._pool)
        self._take = self._redis.register_script(_TAKE)
        pooled: dict[str, Any] = {"connection_pool": self._pool}  # limits takes it, though its types do not say so
        self.windows = Windows(
            RedisStorage(f"async+{url}", implementation="redispy", key_prefix=self._prefix, **pooled)
        )

    async def aclose(self) -> None:
        await self._pool.aclose()

    async def take(self, pool: str, lease_id: str, amount: int, limit: int, seconds: float) -> int:
        return int(await self._take([self._key("held", pool)], [lease_id, amount, limit, seconds]))

    async def report(self, tallies: Mapping[str, Counter[str]], returned: Iterable[tuple[str, str]]) -> bool:
        async with self._redis.pipeline() as together:
            together.delete(self._key("held", "none"))  # a write, so that a read-only replica never passes for well
            for pool, lease_id in returned:
                together.zrem(self._key("held", pool), lease_id)
            for tenant, counts in tallies.items():
                together.hsetnx(self._key("usage", tenant), "since", int(time.time()))
                for name, count in counts.items():
                    together.hincrby(self._key("usage", tenant), name, count)
            await together.execute()
        return True

    async def totals(self, tenant: str) -> tuple[float, Counter[str]]:
        stored = await self._redis.hgetall(self._key("usage", tenant))
        counts = Counter({name.decode(): int(count) for name, count in stored.items()})
        return counts.pop("since", time.time()), counts

    def _key(self, kind: str, name: str) -> str:
        return f"{self._prefix}:{kind}:{name}"
