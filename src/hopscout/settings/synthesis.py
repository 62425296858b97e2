"""The model that writes synthetic tasks."""

from typing import Self

from pydantic import Field, JsonValue, PositiveFloat, PositiveInt, model_validator

from hopscout.settings.policy import EndpointSettings


class SynthesisSettings(EndpointSettings):
    """A tool-calling model behind a chat endpoint. With no `url`, the `chat` policy's model, if there is one."""

    timeout_s: PositiveFloat = 300
    max_new_tokens: PositiveInt = 4096
    tool_turns: PositiveInt = 6
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if bool(self.url) != bool(self.model):
            raise ValueError("a model that writes tasks needs both url and model")
        return self
