"""Sets what a search reports about its sources, so that a face can be tested whatever the ranking."""

from hopscout.agent.orchestrator import Orchestrator


def report(monkeypatch, confidence, duplicates=()):
    """Every result gets this confidence, and every source these duplicates. Returns the requests as they arrive."""
    find, requests = Orchestrator._find, []

    async def reporting(self, scope, request, emit):
        requests.append(request)
        result = await find(self, scope, request, emit)
        sources = [source.model_copy(update={"duplicates": list(duplicates)}) for source in result.sources]
        return result.model_copy(update={"confidence": confidence, "sources": sources})

    monkeypatch.setattr(Orchestrator, "_find", reporting)
    return requests
