"""When an ingest moves to Ray Data, and what it takes there."""

from pydantic import NonNegativeFloat, PositiveInt

from hopscout.settings.section import Section


class IngestSettings(Section):
    ray_from_bytes: PositiveInt = 100 * 1024 * 1024
    workers: PositiveInt | None = None
    cpus_per_worker: PositiveInt = 1
    gpus_per_worker: NonNegativeFloat = 0
    writes_at_once: PositiveInt = 4
