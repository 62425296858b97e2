"""Parses a JSON body under a limit on how many values it holds."""

import json
from dataclasses import dataclass
from typing import Any

from hopscout.errors import BodyTooLarge, InvalidInput
from hopscout.settings import Limits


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


def parse_json(content: bytes, values: Quota) -> Any:
    """Raises ValueError if the content is not JSON. It counts first, since the parser cannot be stopped."""
    text = content.decode(json.detect_encoding(content), "surrogatepass")
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    if (strings := unescaped.count('"') // 2) > 2 * values.limit:  # a value has at most one key
        values.spend(strings, "values")
    bare = "s".join(unescaped.split('"')[::2])
    values.spend(sum(map(bare.count, ",[{")) - bare.count("[]") - bare.count("{}"), "values")
    try:
        return json.loads(text)
    except RecursionError:
        raise InvalidInput("The JSON nests too deeply") from None
