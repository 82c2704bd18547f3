"""Calibration as a row of steps, each of which takes one picture. The page and the command both follow it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.advice import NO_MAT, Advice, advice_on
from calibration.arrays import Floats, Picture
from calibration.bricks import Brick, top_colour, view_from_bricks
from calibration.glimpse import glimpse_of
from calibration.lens import fit_lens, straightened
from calibration.mat_finding import MatView, find_mat
from calibration.profile import Profile

_WHITE_BRICK = 1.05  # against paper
_FEWEST_MARKERS = 10
_BURNT_OUT = 0.97


class CalibrationError(Exception):
    """This picture will not do. The step can be tried again."""


class Step(NamedTuple):
    """`skip` is the label for passing over it, if that is allowed."""

    kind: Literal["aim", "lens", "bricks", "stage", "colour"]
    title: str
    words: str
    skip: str | None = None
    colour: str = ""

    @property
    def needs_bricks(self) -> bool:
        return self.kind not in ("aim", "lens")


_AIM = Step(
    "aim",
    "Aim the camera",
    "Lay the mat down, and fix the camera about 30 cm from its middle, looking down at about 40°.",
    "No printer",
)
_LENS = Step("lens", "The lens", "Turn the mat a quarter round, and keep most of it in view.", "Skip")
_BRICKS = Step(
    "bricks",
    "Four bricks",
    "Fix the camera about 30 cm from a plain table, looking down at about 40°. "
    "Stand a 2x4 brick at each corner of the space where koans will go.",
)
_STAGE = Step("stage", "The empty stage", "Set the stage as it will be in play, with nothing on it.")


def _colour_step(colour: str) -> Step:
    words = f"Stand one {colour} 2x4 brick in the middle of the stage, studs up. Another size will do."
    return Step("colour", f"This box's {colour}", words, "Skip", colour)


def _floats(values: Floats) -> Any:
    return tuple(np.ravel(values).tolist())


class Guide:
    """`profile` is there from the empty stage on, and gains a colour with each later step."""

    def __init__(self, colours: Sequence[str]) -> None:
        self.steps = [_AIM, _LENS, _STAGE, *map(_colour_step, colours)]
        self.number = 0
        self.profile: Profile | None = None
        self._views: list[MatView] = []
        self._from_bricks: MatView | None = None
        self._queried = ""

    @property
    def step(self) -> Step | None:
        return self.steps[self.number] if self.number < len(self.steps) else None

    @property
    def is_usable(self) -> bool:
        """Whether `profile` can be played with already. With no mat, that waits for the white brick."""
        return self.profile is not None and (self.profile.has_mat or bool(self.profile.colours))

    def advice(self, rgb: Picture) -> list[Advice]:
        """For the live picture."""
        view = find_mat(rgb)
        if view is None and _LENS in self.steps:
            return [*advice_on(rgb, None), NO_MAT]
        return advice_on(rgb, view)

    def skip(self) -> None:
        if self.step is None or self.step.skip is None:
            raise CalibrationError("This step cannot be skipped.")
        if self.step.kind == "aim":
            # With no paper, a white brick is what the other colours are measured against.
            white = _colour_step("white")._replace(skip=None)
            self.steps = [_BRICKS, _STAGE, white, *(step for step in self.steps[3:] if step.colour != "white")]
        else:
            self.number += 1

    def straightened(self, rgb: Picture) -> Picture:
        """The picture to find the bricks in, and to give to `take`."""
        return self.profile.straightened(rgb) if self.profile else rgb

    def take(self, rgb: Picture, bricks: Sequence[Brick] = ()) -> None:
        """`bricks` are those that the reader finds in the picture, if the step needs them."""
        if (step := self.step) is None:
            raise CalibrationError("Calibration is finished.")
        if any(view and view.size_px != rgb.shape[1::-1] for view in (*self._views, self._from_bricks)):
            raise CalibrationError("The camera has changed. Start again.")
        if step.kind == "bricks":
            self._take_corners(rgb, bricks)
        elif step.kind == "stage":
            self._take_stage(rgb, bricks)
        elif self.profile:
            self.profile = self._with_colour(self.profile, step.colour, rgb, bricks)
        else:
            self._views.append(_whole_mat(rgb))
        self.number += 1

    def _take_corners(self, rgb: Picture, bricks: Sequence[Brick]) -> None:
        if len(bricks) != 4:
            raise CalibrationError(f"The referee sees {len(bricks)} of 4 bricks. Use bright ones, well apart.")
        view = view_from_bricks([brick.outline_px for brick in bricks], (rgb.shape[1], rgb.shape[0]))
        miss_mm = view.error_px * np.linalg.norm(view.shift_mm) / view.focal_px
        if not (miss_mm < 1.2 and 10 < view.elevation_degrees < 75):
            raise CalibrationError("Those do not look like four 2x4 bricks, studs up, seen at a slant.")
        if min(view.stage_mm) < 50:
            raise CalibrationError("Spread the bricks out, to the corners of a space at least 10 cm square.")
        self._from_bricks = view

    def _take_stage(self, rgb: Picture, bricks: Sequence[Brick]) -> None:
        if bricks:
            raise CalibrationError("There is still a brick on the stage.")
        view, bend = self._from_bricks, 0.0
        if view is None:
            focal_px, bend = fit_lens([*self._views, _whole_mat(rgb)])
            if not abs(bend) < 0.6:
                raise CalibrationError("The mat does not seem flat. Smooth it out, and start again.")
            view = _whole_mat(straightened(rgb, focal_px, bend), focal_px)
        self.profile = Profile(
            opencv=cv2.__version__,
            size_px=view.size_px,
            focal_px=view.focal_px,
            bend=bend,
            has_mat=self._from_bricks is None,
            turn=_floats(cv2.Rodrigues(view.rotation)[0]),
            shift_mm=_floats(view.shift_mm),
            stage_mm=view.stage_mm,
            white=_floats(view.white_at(np.zeros(2))),
            colours={},
            glimpse=glimpse_of(rgb),
        )

    def _with_colour(self, profile: Profile, name: str, rgb: Picture, bricks: Sequence[Brick]) -> Profile:
        if (view := profile.mat_in(rgb)) is None:
            raise CalibrationError(NO_MAT.words)
        if len(bricks) != 1:
            raise CalibrationError(f"The referee sees {len(bricks)} bricks. It needs just one, with hands away.")
        top, place = top_colour(rgb, view, bricks[0].outline_px)
        if top.min() > _BURNT_OUT and profile.has_mat:
            return profile  # it says only that the brick is white
        if bricks[0].colour != name and self._queried != name:
            self._queried = name
            raise CalibrationError(f"That looks {bricks[0].colour}. If it really is {name}, measure it again.")
        colour = top / view.white_at(place)
        if name == "white" and not profile.has_mat:
            profile, colour = replace(profile, white=_floats(colour / _WHITE_BRICK)), np.full(3, _WHITE_BRICK)
        return replace(profile, colours={**profile.colours, name: _floats(colour)})


def _whole_mat(rgb: Picture, focal_px: float | None = None) -> MatView:
    if (view := find_mat(rgb, focal_px)) is None:
        raise CalibrationError(NO_MAT.words)
    if len(view.markers) < _FEWEST_MARKERS:
        raise CalibrationError(
            f"Only {len(view.markers)} of the mat's markers show. Get at least {_FEWEST_MARKERS} in."
        )
    return view
