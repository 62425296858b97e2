"""Parses a JSON body under a limit on how many values it holds, without holding up other threads."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from json import decoder, scanner
from typing import Any

from hopscout.errors import BodyTooLarge, InvalidInput
from hopscout.settings import Limits

_Scan = Callable[[str, int], tuple[Any, int]]


@dataclass
class Quota:
    """What is left of one of the limits."""

    setting: str
    limit: int
    used: int = 0

    @classmethod
    def of(cls, limits: Limits, setting: str) -> "Quota":
        return cls(setting, getattr(limits, setting))

    def spend(self, amount: int, unit: str) -> None:
        self.used += amount
        if self.used > self.limit:
            raise BodyTooLarge(f"The request has too many {unit}; limits.{self.setting} is {self.limit:,}")


class _CountingDecoder(json.JSONDecoder):
    """Python's own scanner, where the C one could not be stopped and would keep the interpreter's lock to the end."""

    def __init__(self, values: Quota) -> None:
        super().__init__(object_pairs_hook=lambda pairs: {key: value for key, value in pairs})  # noqa: C416

        def counted(scan: _Scan) -> _Scan:
            def scan_one(text: str, at: int) -> tuple[Any, int]:
                values.spend(1, "values")
                return scan(text, at)

            return scan_one

        def parse_array(start: tuple[str, int], scan: _Scan) -> Any:
            return decoder.JSONArray(start, counted(scan))  # type: ignore[attr-defined]

        def parse_object(start: tuple[str, int], strict: bool, scan: _Scan, *hooks: Any) -> Any:
            return decoder.JSONObject(start, strict, counted(scan), *hooks)  # type: ignore[attr-defined]

        self.parse_array, self.parse_object = parse_array, parse_object
        self.scan_once = scanner.py_make_scanner(self)  # type: ignore[attr-defined]


def parse_json(content: bytes, values: Quota) -> Any:
    """Raises ValueError if the content is not JSON."""
    try:
        return json.loads(content, cls=_CountingDecoder, values=values)
    except RecursionError:
        raise InvalidInput("The JSON nests too deeply") from None
