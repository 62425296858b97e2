"""The settings, one validated object that is passed to whatever needs it."""

from hopscout.settings.policy import PolicySettings
from hopscout.settings.root import (
    SMALLEST_WINDOW,
    ChunkingSettings,
    EmbedderSettings,
    Limits,
    ModelSettings,
    RerankerSettings,
    SearchSettings,
    Settings,
)
from hopscout.settings.stages import Stage

__all__ = [
    "SMALLEST_WINDOW",
    "ChunkingSettings",
    "EmbedderSettings",
    "Limits",
    "ModelSettings",
    "PolicySettings",
    "RerankerSettings",
    "SearchSettings",
    "Settings",
    "Stage",
]
