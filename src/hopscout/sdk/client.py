"""Hopscout over HTTP."""

from hopscout.sdk.http import HttpBackend
from hopscout.sdk.operations import Operations
from hopscout.settings import Settings

DEFAULT_TIMEOUT_S = 660.0  # past the longest deadline that a search may have by default


class Client(Operations):
    """A client of a running service. `url` and `api_key` default to HOPSCOUT_URL and HOPSCOUT_API_KEY."""

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout_s: float = DEFAULT_TIMEOUT_S,
        settings: Settings | None = None,
    ) -> None:
        settings = settings or Settings.load()
        self.url = url or settings.url or f"http://127.0.0.1:{settings.serve.port}"
        key = api_key or (settings.api_key.get_secret_value() if settings.api_key else None)
        backend = HttpBackend(self.url, key, timeout_s)
        super().__init__(settings, backend, backend.close)
