"""What an admin may do."""

from contextlib import suppress

from hopscout.agent.checkup import PROBE_ANSWER_ID, PROBE_DOCUMENTS, PROBE_QUESTION, run_check
from hopscout.documents import (
    DocumentInput,
    Reindexed,
    ReindexRequest,
)
from hopscout.errors import HopscoutError
from hopscout.records import new_id
from hopscout.results import Check
from hopscout.service.base import Base
from hopscout.tenancy.guard import operation
from hopscout.tenancy.identity import Role


class Administration(Base):
    @operation(Role.ADMIN)
    async def repair(self, collection: str) -> int:
        return await self.writer.repair(await self._generation(collection))

    @operation(Role.ADMIN)
    async def reindex(self, collection: str, chunk_tokens: int | None = None) -> Reindexed:
        request = ReindexRequest.parse({"chunk_tokens": chunk_tokens})
        return await self.writer.reindex(await self._generation(collection), request.chunk_tokens)

    @operation(Role.ADMIN)
    async def erase_tenant(self) -> list[str]:
        return await self.writer.drop_tenant(self.caller.tenant)

    @operation(Role.ADMIN)
    async def doctor(self) -> list[Check]:
        """Tries every part with a real call, on a scratch collection that is dropped again."""
        name = f"doctor-{new_id()}"

        async def write() -> str:
            # Past the tenant's quota and its rule on ACLs: a full tenant is no fault of the writer's.
            await self.writer.add(self.caller.tenant, name, list(map(DocumentInput.parse, PROBE_DOCUMENTS)))
            return f"Embedded {len(PROBE_DOCUMENTS)} documents with {self.settings.embedder.model} and stored them"

        try:
            checks = [
                await run_check(
                    "writer", write, "Check embedder.model, and text.url and vectors.url or, without them, data_dir."
                )
            ]
            if checks[0].ok:
                checks += await self.searcher.examine(await self._scope([name]), PROBE_QUESTION, PROBE_ANSWER_ID)
        finally:
            with suppress(HopscoutError):
                await self.writer.drop(await self._generation(name))
        return checks + await self._examine_attached()

    async def check_ready(self) -> None:
        """Raises if no request could succeed."""
        await self.text.generations("", ["any"])

    async def _examine_attached(self) -> list[Check]:
        checks = []
        for name, attachment in self.settings.attached.items():

            async def examine(name: str = name, least: float = attachment.least_similarity) -> str:
                return await self.writer.examine_attached((await self._scope([name])).generations[0], least)

            if attachment.serves(self.caller.tenant):
                advice = f"Check attached.{name}. `hopscout attach` prints a mapping that fits the index."
                checks.append(await run_check("attached", examine, advice))
        return checks
