"""How each deployment scales."""

from typing import Self

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from hopscout.settings.section import Section


class Autoscaling(Section):
    min_replicas: NonNegativeInt = 1
    max_replicas: PositiveInt = 1
    target_ongoing_requests: PositiveFloat = 8
    upscale_delay_s: NonNegativeFloat = 10
    downscale_delay_s: NonNegativeFloat = 120

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min_replicas > self.max_replicas:
            raise ValueError("min_replicas is above max_replicas")
        return self


class Stage(Section):
    autoscaling: Autoscaling = Autoscaling()
    max_ongoing_requests: PositiveInt = 32
    max_queued_requests: PositiveInt = 128
    num_cpus: NonNegativeFloat = 0.1
    num_gpus: NonNegativeFloat = 0


class Stages(Section):
    gateway: Stage = Stage()
    orchestrator: Stage = Stage()
    policy: Stage = Stage()
    bm25: Stage = Stage()
    dense: Stage = Stage()
    reranker: Stage = Stage()
    writer: Stage = Stage()
