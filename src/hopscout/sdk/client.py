"""Hopscout over HTTP."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from hopscout.sdk.connection import Connection
from hopscout.sdk.http import HttpBackend
from hopscout.sdk.operations import Operations
from hopscout.settings import Settings

DEFAULT_TIMEOUT_S = 660.0  # past the longest deadline that a search may have by default


class Client(Operations):
    """A client of a running service. `url` and `api_key` default to HOPSCOUT_URL and HOPSCOUT_API_KEY.

    With a key that may act for end users, `principals` are the user's, and `user` names them in the audit log.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout_s: float = DEFAULT_TIMEOUT_S,
        settings: Settings | None = None,
        principals: Sequence[str] | None = None,
        user: str | None = None,
    ) -> None:
        settings = settings or Settings.load()
        self.url = url or settings.url or f"http://127.0.0.1:{settings.serve.port}"
        key = api_key or (settings.api_key.get_secret_value() if settings.api_key else None)
        backend = HttpBackend(Connection(self.url, key, timeout_s, _acting_for(principals, user)))
        super().__init__(settings, backend, backend.close)


def _acting_for(principals: Sequence[str] | None, user: str | None) -> dict[str, str]:
    headers = {} if user is None else {"X-Hopscout-User": quote(user)}
    if principals is not None:
        headers["X-Hopscout-Principals"] = json.dumps([principals] if isinstance(principals, str) else list(principals))
    return headers
