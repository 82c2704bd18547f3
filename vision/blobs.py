"""A connected patch of parts in the network's evidence, and what can be said of it before any box is placed."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.mat_finding import MatView
from vision import channels
from vision.arrays import Floats, Mask
from vision.evidence import Evidence, peaks
from vision.on_mat import foot_mm, pitch_px
from vision.rhythm import Rhythm

CLEAR_STUDS = 0.55
_BEST_PITCH = channels.PITCH_PX / channels.STRIDE
_DUPLO_STRETCH, _DUPLO_AREA_STUDS = 0.65, 8.0


@dataclass(frozen=True)
class Blob:
    """One connected patch of parts, with the evidence around it."""

    evidence: Evidence
    mask: Mask
    rhythm: Rhythm | None = None
    mat: MatView | None = None

    @cached_property
    def pitch(self) -> float:
        return self.rhythm.pitch_px * float(self.evidence.scale[0]) if self.rhythm else self.evidence.pitch(self.mask)

    @property
    def photo_pitch(self) -> float:
        return self.pitch / float(self.evidence.scale[0])

    @property
    def area_studs(self) -> float:
        return float(self.mask.sum()) / self.pitch**2

    @cached_property
    def certainty(self) -> float:
        return float(self.evidence.solid[self.mask].mean())

    @cached_property
    def studs(self) -> float:
        """How clear its clearest studs are. At a wrong zoom, or on a thing that is no brick, they are faint."""
        heat, square = self.evidence.maps[channels.STUD], np.ones((7, 7), np.uint8)
        heights = heat[peaks(heat) & (cv2.dilate(self.mask.astype(np.uint8), square) > 0)]
        count = int(np.clip(np.sqrt(self.area_studs) * 0.8, 1, 4))
        return float(np.sort(heights)[-count:].sum()) / count

    @cached_property
    def top_share(self) -> float:
        return float(self.evidence.maps[channels.TOP][self.mask].mean())

    @property
    def side_on(self) -> bool:
        return self.top_share < 0.12

    @property
    def from_above(self) -> bool:
        """So much so that a piece hides little of its neighbours."""
        return self.top_share > 0.65

    @property
    def on_print(self) -> bool:
        return self.mat is not None and self.mat.is_printed

    @cached_property
    def stretch(self) -> float:
        """The pitch that the printed mat gives it, over the one that it seems to have. Only a large blob is DUPLO."""
        if self.mat is None or not self.on_print:
            return 1.0
        stretch = pitch_px(self.mat, foot_mm(self.mat, self.photo_points)) / self.photo_pitch
        return stretch * (1 + (stretch < _DUPLO_STRETCH and self.area_studs / stretch**2 > _DUPLO_AREA_STUDS))

    @property
    def merit(self) -> float:
        return max(self.studs, CLEAR_STUDS if self.rhythm else 0) + 2 * self.certainty

    @cached_property
    def photo_points(self) -> Floats:
        return self.evidence.photo_points(self.mask)

    @cached_property
    def fringe(self) -> Mask:
        """Faint patches that adjoin it, such as a white brick on a white table may leave."""
        faint = cv2.morphologyEx((self.evidence.solid > 0.2).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
        numbers = cv2.connectedComponents((self.mask | (faint > 0) & (self.evidence.solid <= 0.5)).astype(np.uint8))[1]
        return np.asarray((numbers == numbers[self.mask].max()) & ~self.mask)

    @property
    def has_faint_patch(self) -> bool:
        thick = cv2.morphologyEx(self.fringe.astype(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4)))
        return bool(thick.sum() > 0.4 * self.pitch**2)

    @cached_property
    def outer_points(self) -> Floats:
        return self.evidence.photo_points(self.mask | self.fringe)

    def share_of(self, photo_points: Floats) -> float:
        """How many of the points fall in this blob."""
        return self.evidence.share_in(self.mask, photo_points)

    def overlaps(self, other: "Blob", share: float) -> bool:
        return self.share_of(other.photo_points) > share or other.share_of(self.photo_points) > share


def blobs_in(evidence: Evidence, where: Mask, mat: MatView | None) -> list[Blob]:
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(where.astype(np.uint8))
    found = []
    for number in range(1, count):
        left, top, width, height, area = boxes[number].tolist()
        if area >= 4:
            margin = int(_BEST_PITCH)
            window = max(0, left - margin), max(0, top - margin), left + width + margin, top + height + margin
            mask = numbers[window[1] : window[3], window[0] : window[2]] == number
            found.append(Blob(evidence.cropped(window), mask, mat=mat))
    return found
