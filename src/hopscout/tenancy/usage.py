"""A tenant's usage, as flat counts that can be added up in Redis, and as a report."""

from collections import Counter
from datetime import UTC, datetime

from hopscout.results import OperationUsage, TenantUsage
from hopscout.tenancy.record import Record
from hopscout.tenancy.tenants import Quotas


def counts_of(record: Record) -> dict[str, int]:
    counts = {
        f"{record.operation}.requests": 1,
        f"{record.operation}.refused": int(record.refused),
        f"{record.operation}.failed": int(record.outcome != "ok" and not record.refused),
        "searches": int(record.operation == "search" and record.outcome == "ok"),
        "policy_tokens": record.policy_tokens,
        "documents_written": sum(outcome.status != "deleted" for outcome in record.changed),
    }
    return {name: count for name, count in counts.items() if count}


def report(tenant: str, since: float, counts: Counter[str], stored: int | None, quotas: Quotas) -> TenantUsage:
    operations = {
        operation: OperationUsage(**{kind: counts[f"{operation}.{kind}"] for kind in OperationUsage.model_fields})
        for operation in sorted(name.removesuffix(".requests") for name in counts if name.endswith(".requests"))
    }
    return TenantUsage(
        tenant=tenant,
        since=datetime.fromtimestamp(int(since), UTC),
        requests=sum(each.requests for each in operations.values()),
        searches=counts["searches"],
        policy_tokens=counts["policy_tokens"],
        documents_written=counts["documents_written"],
        stored_documents=stored,
        operations=operations,
        quotas=quotas.model_dump(),
    )
