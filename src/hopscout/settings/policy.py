"""Which policy drives the loop, and how its model is reached."""

from typing import Literal

from hopscout.settings.section import Section


class PolicySettings(Section):
    kind: Literal["scout"] = "scout"
