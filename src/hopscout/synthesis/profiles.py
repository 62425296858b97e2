"""The kinds of corpus that the prompts know of."""

from enum import StrEnum


class Profile(StrEnum):
    GENERAL = "general"
    FINANCE = "finance"
    LEGAL = "legal"
    EMAIL = "email"
