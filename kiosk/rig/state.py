"""What the server knows of its rig. This loads no picture library, so a server with no camera pays nothing for it."""

import asyncio
import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from calibration.guide import Guide
    from calibration.profile import Profile

PROFILE_NAME = "profile.json"
_GUIDE_GONE_SECONDS = 10


class Hotspot(NamedTuple):
    name: str
    password: str


@dataclass
class Rig:
    """`notice` is what the kiosk says is wrong with the picture. `panel_trouble` is None if no buttons are wanted."""

    profile_path: Path | None = None
    profile: "Profile | None" = None
    hotspot: Hotspot | None = None
    notice: str = ""
    panel_trouble: str | None = None
    guide: "Guide | None" = None
    guided_at: float = -math.inf
    stepping: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_being_calibrated(self) -> bool:
        """The page asks for advice all the time, so one that was closed half-way is soon known to have gone."""
        return self.guide is not None and time.monotonic() - self.guided_at < _GUIDE_GONE_SECONDS
