"""Which policy drives the loop, and how its model is reached."""

import datetime
import re
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)

from hopscout.settings.section import Section

CONTEXT1_MODEL = "chromadb/context-1"


class EndpointSettings(Section):
    """An OpenAI-compatible server. `timeout_s` covers one request with all its retries."""

    url: str | None = None
    model: str | None = None
    api_key_env: str | None = None
    timeout_s: PositiveFloat = 30
    retries: NonNegativeInt = 2

    @field_validator("url")
    @classmethod
    def _base_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError("a URL takes no credentials and no query; name the key's variable in api_key_env")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it as http://HOST:PORT/v1")
        return url.rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str | None) -> str | None:
        # Upper case only, so that a key pasted here by mistake is refused and never echoed.
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("give the name of an environment variable, such as OPENAI_API_KEY, and not the key")
        return name


class VllmSettings(Section):
    """vLLM inside the cluster. `engine_args` and `env` are laid over the recipe for the accelerator."""

    accelerator_type: str | None = "B200"
    tensor_parallel_size: PositiveInt = 1
    model_source: str | None = None
    engine_args: dict[str, JsonValue] = Field(default_factory=dict)
    env: dict[str, str] = Field(default_factory=dict)


class PolicySettings(EndpointSettings):
    kind: Literal["scout", "context1", "chat"] = "scout"
    on_failure: Literal["scout", "evidence", "error"] = "scout"

    date: datetime.date | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**62)
    temperature: float | None = Field(default=None, ge=0, le=2)  # None: as Context-1 was run, or the chat server's own
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_new_tokens: PositiveInt = 4096
    resamples: NonNegativeInt = 2

    # Chroma's report and the reference code differ on these two. The defaults follow the code.
    usage_denominator: Literal["soft_limit", "window"] = "soft_limit"
    soft_limit_message: bool = True

    prompts_file: Path | None = None
    salt_secret: SecretStr | None = None
    token_margin: float = Field(default=1.25, ge=1, le=8)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    vllm: VllmSettings = VllmSettings()

    @property
    def model_name(self) -> str:
        return self.model or CONTEXT1_MODEL

    @property
    def vllm_in_cluster(self) -> bool:
        return self.kind == "context1" and self.url is None

    @field_validator("prompts_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @model_validator(mode="after")
    def _chat_has_an_endpoint(self) -> Self:
        if self.kind == "chat" and not (self.url and self.model):
            raise ValueError("kind chat needs both url and model")
        return self
