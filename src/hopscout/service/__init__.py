"""Every operation, for one caller. The HTTP routes and the in-process agent are thin over this.

Roles, quotas and the audit log are applied here, so a face gets them by calling a service made with `during`.
"""

from hopscout.service.administration import Administration
from hopscout.service.base import no_document
from hopscout.service.reading import Reading
from hopscout.service.writing import Writing

__all__ = ["Service", "no_document"]


class Service(Reading, Writing, Administration):
    async def erase_tenant(self) -> list[str]:
        dropped = await super().erase_tenant()
        await self._forget_searches()
        return dropped
