"""Every error that Hopscout raises on purpose. Each has one code and one HTTP status."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from pydantic import ValidationError


class HopscoutError(Exception):
    code: ClassVar[str] = "internal_error"
    status: ClassVar[int] = 500


class InvalidInput(HopscoutError):
    code = "invalid_input"
    status = 400


class LimitExceeded(InvalidInput):
    code = "limit_exceeded"


class BodyTooLarge(LimitExceeded):
    code = "body_too_large"
    status = 413


class DocumentsRefused(InvalidInput):
    """Some documents of a write were refused. `outcomes` has one entry for each that was given."""

    code = "documents_refused"

    def __init__(self, message: str, outcomes: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.outcomes = list(outcomes)


class UnsupportedFilter(HopscoutError):
    """An attached index cannot apply it. Not an InvalidInput, which a policy would be told of and search on."""

    code = "unsupported_filter"
    status = 400


class Unauthenticated(HopscoutError):
    code = "unauthenticated"
    status = 401


class Forbidden(HopscoutError):
    code = "forbidden"
    status = 403


class QuotaExceeded(HopscoutError):
    """The tenant has used up a quota. `retry_after_s` is when to ask again."""

    code = "quota_exceeded"
    status = 429

    def __init__(self, message: str, retry_after_s: int = 1) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class RateLimited(QuotaExceeded):
    """Too many requests a second, or searches at once. Nothing was done, and a moment's wait cures it."""

    code = "rate_limited"


class NotFound(HopscoutError):
    code = "not_found"
    status = 404


class CollectionNotFound(NotFound):
    code = "collection_not_found"


class DocumentNotFound(NotFound):
    code = "document_not_found"


class Unavailable(HopscoutError):
    """A part that the request needs is down. Trying again may help."""

    code = "unavailable"
    status = 503


class Overloaded(Unavailable):
    code = "overloaded"


class PolicyFailed(Unavailable):
    """The policy's model is down, too slow, or refuses the request."""

    code = "policy_failed"


class PolicyTooSlow(PolicyFailed):
    code = "policy_too_slow"


class PolicyUnparseable(PolicyFailed):
    """The model answers, but no resample of its reply was an action."""

    code = "policy_unparseable"


class ConfigError(HopscoutError):
    code = "config_error"


class ModelError(HopscoutError):
    code = "model_error"


class StorageError(HopscoutError):
    code = "storage_error"


class IndexDamaged(StorageError):
    """A keyword index or a vector shard cannot be used. `repair` rebuilds it from the heads."""


class DataFolderBusy(StorageError):
    code = "data_folder_busy"


def error_from_code(code: str, message: str) -> HopscoutError:
    """The error that a service reported, as the class that it would have in process."""
    kinds = [HopscoutError]
    for kind in kinds:
        if kind.code == code:
            return kind(message)
        kinds.extend(kind.__subclasses__())
    return HopscoutError(message)


def explain(error: ValidationError) -> str:
    return explain_problems(error.errors())


def explain_problems(found: Iterable[Mapping[str, Any]]) -> str:
    """One line that names each bad field, without echoing its value."""
    problems = []
    for problem in found:
        field = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "unknown name"
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(dict.fromkeys(problems))
