"""Finds the lumps of bricks in a photo at low resolution, and looks again at each at the network's best pitch."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats, Mask, Picture
from vision.evidence import Evidence, Network, Window

_GLANCES_PX = (400, 160)  # long sides: the second is for close-ups
_BEST_PITCH = channels.PITCH_PX / channels.STRIDE
_MARGIN_STUDS = 1.6
_LEAST_AREA_STUDS = 0.6
_MOST_PIXELS = 640 * 480  # of one look, which bounds time and memory
_MOST_LOOKS = 30
_MOST_ZOOM = 4.0


@dataclass(frozen=True)
class Blob:
    """One connected patch of parts, with the evidence around it."""

    evidence: Evidence
    mask: Mask

    @property
    def pitch(self) -> float:
        return self.evidence.pitch(self.mask)

    @property
    def area_studs(self) -> float:
        return float(self.mask.sum()) / self.pitch**2

    @property
    def certainty(self) -> float:
        return float(self.evidence.solid[self.mask].mean())

    @property
    def photo_points(self) -> Floats:
        return self.evidence.to_photo(np.argwhere(self.mask)[:, ::-1] + 0.5)

    def share_of(self, photo_points: Floats) -> float:
        """How many of the points fall in this blob."""
        spots = np.floor(self.evidence.from_photo(photo_points)).astype(int)
        x, y = spots[((spots >= 0) & (spots < self.mask.shape[::-1])).all(axis=1)].T
        return float(self.mask[y, x].sum()) / len(photo_points)

    def clearance(self) -> Floats:
        """Studs from the blob to the photo's left, top, right and bottom."""
        points = self.photo_points
        gaps = np.concatenate([points.min(axis=0), self.evidence.photo_size - points.max(axis=0)])
        return np.asarray(gaps * self.evidence.scale[0] / self.pitch)


def _blobs(evidence: Evidence, threshold: float) -> list[Blob]:
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats((evidence.solid > threshold).astype(np.uint8))
    found = []
    for number in range(1, count):
        left, top, width, height, area = boxes[number].tolist()
        if area >= 4:
            margin = int(_BEST_PITCH)
            window = max(0, left - margin), max(0, top - margin), left + width + margin, top + height + margin
            found.append(Blob(evidence.cropped(window), numbers[window[1] : window[3], window[0] : window[2]] == number))
    return sorted(found, key=lambda blob: -blob.certainty)


def _framing(blob: Blob) -> tuple[Window, float]:
    """The window and the zoom for a better look."""
    points, photo_pitch = blob.photo_points, blob.pitch / blob.evidence.scale[0]
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.maximum(_MARGIN_STUDS * photo_pitch, (6 * photo_pitch - (high - low)) / 2)
    low, high = np.maximum(low - margin, 0).astype(int), np.ceil(np.minimum(high + margin, blob.evidence.photo_size))
    zoom = min(channels.PITCH_PX / photo_pitch, np.sqrt(_MOST_PIXELS / np.prod(high - low)), _MOST_ZOOM)
    return (int(low[0]), int(low[1]), int(high[0]), int(high[1])), float(zoom)


def _well_framed(blob: Blob, window: Window, zoom: float) -> bool:
    wanted, wanted_zoom = _framing(blob)
    points, room = blob.photo_points, 0.7 * blob.pitch / blob.evidence.scale[0]
    starts_inside = (np.maximum(points.min(axis=0) - room, wanted[:2]) >= window[:2]).all()
    ends_inside = (np.minimum(points.max(axis=0) + room, wanted[2:]) <= window[2:]).all()
    return bool(starts_inside and ends_inside and 0.85 < wanted_zoom / zoom < 1.18)


def find_blobs(network: Network, photo: Picture) -> list[Blob]:
    whole = (0, 0, photo.shape[1], photo.shape[0])
    glances = [network.look(photo, whole, min(side / max(whole), 2)) for side in _GLANCES_PX]
    leads = [(blob, 0) for glance in glances for blob in _blobs(glance, 0.4) if blob.area_studs > _LEAST_AREA_STUDS / 2]
    leads.sort(key=lambda lead: -lead[0].certainty)
    found: list[Blob] = []
    for _ in range(_MOST_LOOKS):
        leads = [lead for lead in leads if sum(blob.share_of(lead[0].photo_points) for blob in found) < 0.4]
        if not leads:
            break
        lead, tries = leads.pop(0)
        window, zoom = _framing(lead)
        for blob in _blobs(network.look(photo, window, zoom), 0.5):
            points = blob.photo_points
            if blob.area_studs < _LEAST_AREA_STUDS or any(other.share_of(points) > 0.3 for other in found):
                continue
            followed = lead.share_of(points) > 0.2 or blob.share_of(lead.photo_points) > 0.2
            if _well_framed(blob, window, zoom) or (followed and tries == 2):
                found.append(blob)
            elif followed:
                leads.insert(0, (blob, tries + 1))
    return found
