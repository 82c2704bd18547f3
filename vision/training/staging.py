"""Puts koans and other things on a table, and lights them."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from calibration.mat import PAPERS_MM
from referee.catalogue import COLOURS
from referee.koan import Piece
from vision.arrays import Floats
from vision.camera import LATTICE_STUDS, Camera, turn_about
from vision.training import materials
from vision.training import scene as kinds
from vision.training.rays import TALLEST_STUD
from vision.training.scene import GROUP, LAMP, SOLID, Finish, Scene, Table

_CORNERS = np.array(list(np.ndindex(2, 2, 2)))
_STONES = ("white", "black", "green")
_CHAMFERED_SHARE = 0.4  # the other bricks have rounded edges


def log_uniform(rng: Generator, least: float, most: float) -> float:
    return float(np.exp(rng.uniform(np.log(least), np.log(most))))


def corners(solids: Floats) -> Floats:
    """Shape (solids, 8, 3)."""
    return np.asarray(solids["low"][:, None] + _CORNERS * (solids["high"] - solids["low"])[:, None])


def looking_at(
    target: Floats, distance: float, bearing: float, elevation: float, roll: float, focal_px: float, centre_px: Floats
) -> Camera:
    """Angles are in degrees. At bearing 0 the camera looks along +y."""
    rotation = turn_about(2, np.radians(roll)) @ turn_about(0, np.radians(90 + elevation))
    rotation = rotation @ turn_about(2, np.radians(bearing))
    return Camera(rotation, np.array([0, 0, distance]) - rotation @ target, focal_px, centre_px)


class Stage:
    """A table that fills up, one thing after another, each clear of the rest."""

    def __init__(self, rng: Generator, duplo: bool = False) -> None:
        self.rng = rng
        self.studs = kinds.HOLLOW_STUDS if duplo else kinds.SOLID_STUDS
        self.solids = np.zeros(0, SOLID)
        self.groups = np.zeros(0, GROUP)
        self.plastics = {colour: materials.plastic(rng, colour) for colour in COLOURS}
        self.on_print = rng.random() < 0.03
        self._footprints: list[Floats] = []

    def _solid(self, form: int, role: int, size: Sequence[float], albedo: Floats, studs: int = 0) -> Floats:
        solid = np.zeros(1, SOLID)
        solid["form"], solid["role"], solid["high"], solid["albedo"], solid["studs"] = form, role, size, albedo, studs
        return solid

    def _is_clear(self, footprint: Floats, gap: float) -> bool:
        """Whether a line along some side parts this rectangle from each one already there."""
        for other in self._footprints:
            sides = np.concatenate([np.diff(footprint[:3], axis=0), np.diff(other[:3], axis=0)])
            axes = sides.T / np.linalg.norm(sides, axis=1)
            mine, theirs = footprint @ axes, other @ axes
            if np.maximum(mine.min(0) - theirs.max(0), theirs.min(0) - mine.max(0)).max() < gap:
                return False
        return True

    def _add(self, solids: Floats, turn: Floats, origin: Floats) -> None:
        solids["group"] = len(self.groups)
        bounds = solids["low"].min(0), solids["high"].max(0) + np.array([0, 0, TALLEST_STUD])
        group = np.array([(turn, origin, *bounds, len(self.solids), len(self.solids) + len(solids))], GROUP)
        self.solids, self.groups = np.concatenate([self.solids, solids]), np.concatenate([self.groups, group])

    def _place(self, solids: Floats, tip: float, heading: float, gap: float) -> None:
        """Slides a thing outwards from the middle until it is `gap` clear of the others."""
        tipped = corners(solids).reshape(-1, 3) @ turn_about(0, np.radians(tip)).T
        low, high = tipped.min(0), tipped.max(0)
        spin = turn_about(2, np.radians(heading))
        footprint = (np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (high - low)[:2] / 2) @ spin[:2, :2].T
        step, spot = 0.15 * turn_about(2, self.rng.uniform(0, 2 * np.pi))[0], np.zeros(3)
        while not self._is_clear(footprint + spot[:2], gap):
            spot += step * (1 + 2 * gap)
        self._footprints.append(footprint + spot[:2])
        foot = np.array([*(low + high)[:2] / 2, low[2]])
        self._add(solids, spin @ turn_about(0, np.radians(tip)), spot - spin @ foot)

    def add_cluster(self, pieces: Sequence[Piece], tip: float = 0, heading: float = 0, gap: float = 2) -> None:
        """`tip` is 0 degrees for standing and -90 for lying with the y = 0 side up."""
        rng, solids = self.rng, np.zeros(len(pieces), SOLID)
        cells = np.array([piece[1:] for piece in pieces])
        solids["low"], solids["high"] = cells[:, :3] * LATTICE_STUDS, (cells[:, :3] + cells[:, 3:]) * LATTICE_STUDS
        solids["role"], solids["studs"] = kinds.PIECE, self.studs
        solids["colour"] = [COLOURS.index(piece.colour) for piece in pieces]
        fading = np.exp(rng.normal(0, rng.choice([0, 0.01, 0.03]), (len(pieces), 1)))
        solids["albedo"] = np.array([self.plastics[piece.colour] for piece in pieces]) * fading
        solids["lean"] = rng.normal(0, rng.choice([0, 0.004, 0.012]), (len(pieces), 3))
        solids["seam"] = rng.uniform(0.55, 1.3, len(pieces))
        self._place(solids, tip, heading, gap)

    def add_odd_part(self) -> None:
        """A slope, a round brick, a tile or a pierced brick: alone, or on a plain piece."""
        rng, kind = self.rng, self.rng.integers(6)
        albedo, width = self.plastics[str(rng.choice(COLOURS))], float(rng.integers(1, 3))
        if kind < 3:
            size = (rng.choice([2, 2, 3, 4]), rng.choice([1, 2, 2, 4]), rng.choice([1.2, 1.2, 1.2, 2.4, 3.6]))
            solid = self._solid(kinds.SLOPE, kinds.ODD, size, albedo, self.studs)
        elif kind == 3:
            solid = self._solid(kinds.CYLINDER, kinds.ODD, (width, width, rng.choice([0.4, 1.2])), albedo, self.studs)
        elif kind == 4:
            solid = self._solid(kinds.BOX, kinds.ODD, (rng.choice([1, 2, 4]), width, 0.4), albedo)
        else:
            solid = self._solid(kinds.BOX, kinds.ODD, (rng.choice([2, 4, 6]), 1, 1.2), albedo, self.studs)
            solid["pierced"] = 1
        if len(self.groups) == 1 and rng.random() < 0.5:
            host = self.solids[self.solids["high"][:, 2].argmax()]
            solid["low"] = (*host["low"][:2], host["high"][2])
            solid["high"] += solid["low"]
            solids, group = np.concatenate([self.solids, solid]), self.groups[0]
            self.solids, self.groups = self.solids[:0], self.groups[:0]
            self._add(solids, group["turn"], group["origin"])
        else:
            self._place(solid, 0, rng.uniform(0, 360), rng.uniform(0.5, 2))

    def add_stone(self) -> None:
        across = self.rng.uniform(1.3, 2.4)
        size = (across, across, across * self.rng.choice([0.45, 0.7, 1]))
        stone = self._solid(kinds.BALL, kinds.CLUTTER, size, self.plastics[str(self.rng.choice(_STONES))])
        self._place(stone, 0, 0, self.rng.uniform(0.2, 2.5))

    def add_clutter(self) -> None:
        """A finger, a coin, a pen, a jar or a book."""
        rng, kind = self.rng, self.rng.integers(5)
        albedo = materials.table_colour(rng) if rng.random() < 0.5 else self.plastics[str(rng.choice(COLOURS))]
        across = rng.uniform(2, 9)
        form, size, tip = [
            (kinds.BALL, (rng.uniform(8, 16), 2.2, 2.0), 0),
            (kinds.CYLINDER, (across / 2, across / 2, 0.25), 0),
            (kinds.CYLINDER, (1.1, 1.1, 18.0), 90),
            (kinds.CYLINDER, (across, across, rng.uniform(2, 12)), 0),
            (kinds.BOX, (rng.uniform(12, 30), rng.uniform(9, 20), rng.uniform(0.1, 4)), 0),
        ][kind]
        if kind == 0:
            albedo = np.array([0.7, 0.42, 0.3]) ** rng.uniform(0.8, 2.5)
        solids = self._solid(form, kinds.CLUTTER, size, albedo)
        for _ in range(rng.integers(4) if kind >= 3 else 0):  # a lid, a label or a rim
            band = self._solid(form, kinds.CLUTTER, size, albedo * rng.uniform(0.3, 1.2))
            bulge, level = rng.uniform(-0.4, 0.3), rng.uniform(0.2, 1) * size[2]
            band["low"], band["high"] = (
                (-bulge, -bulge, level),
                (size[0] + bulge, size[1] + bulge, level + rng.uniform(0.2, 2)),
            )
            solids = np.concatenate([solids, band])
        self._place(solids, tip, rng.uniform(0, 360), rng.uniform(0.5, 6))

    def add_baseplate(self, side: int | None = None, thickness: float = 0.01, studded: bool = True) -> None:
        """Under everything, square with the first thing placed. With no studs, it is a card."""
        side = side or int(self.rng.choice([16, 24, 32, 48]))
        albedo = materials.plastic(self.rng, str(self.rng.choice(["green", "green", "grey", "blue", "white", "tan"])))
        plate = self._solid(kinds.BOX, kinds.CLUTTER, (side, side, thickness), albedo, self.studs * studded)
        first = self.solids[self.solids["group"] == 0]
        corner = np.floor((first["low"].min(0) + first["high"].max(0) - side) / 2) * [1, 1, 0] - [0, 0, thickness]
        self.groups["origin"][:, 2] += thickness - 0.005
        turn, origin = self.groups[0]["turn"], self.groups[0]["origin"]
        self._add(plate, turn, origin + turn @ corner)

    def points(self, role: int) -> Floats:
        """The corners, in the world, of every solid that has this role."""
        solids = self.solids[self.solids["role"] == role]
        groups = self.groups[solids["group"]]
        placed = corners(solids) @ groups["turn"].transpose(0, 2, 1) + groups["origin"][:, None]
        return np.asarray(placed.reshape(-1, 3))

    def scene(self, bare_table: bool = False, dull_light: bool = False) -> Scene:
        rng = self.rng
        lamps = np.zeros(rng.choice([1, 1, 2]), LAMP)
        for lamp in lamps:
            way = turn_about(2, rng.uniform(0, 2 * np.pi)) @ turn_about(1, -np.radians(rng.uniform(18, 88)))[:, 0]
            lamp["position"], lamp["spread"] = way * log_uniform(rng, 25, 200), log_uniform(rng, 0.015, 0.6)
            lamp["power"] = log_uniform(rng, 0.1, 0.7 if dull_light else 3.5) * np.exp(
                rng.normal(0.03, 0.09) * np.array([1, 0, -1.3])
            )
        sky, sky_slope = np.ones(3), rng.normal(0, 0.4, 3)
        return Scene(
            self.solids, self.groups, lamps, sky, sky_slope, _table(rng, bare_table, self.on_print), _finish(rng)
        )


def _table(rng: Generator, bare: bool, printed: bool) -> Table:
    number = int(rng.integers(materials.HOMELY_TEXTURES if bare else materials.TEXTURE_COUNT))
    colour, texels_per_stud = materials.table_colour(rng), log_uniform(rng, 8, 36)
    if not bare and printed:
        number, colour = materials.printed_number(rng), np.full(3, rng.uniform(0.55, 0.88))
        texels_per_stud = log_uniform(rng, 14, 44)
    elif not bare and rng.random() < 0.15:
        texels_per_stud = log_uniform(rng, 2, 8)
    reach = [log_uniform(rng, 12 if bare else 5, 150) for _ in range(4)]
    return Table(
        materials.texture(number),
        colour,
        materials.texture(int(rng.integers(materials.HOMELY_TEXTURES if bare else materials.TEXTURE_COUNT))),
        materials.table_colour(rng),
        rng.uniform(0, np.pi) if rng.random() < 0.7 else rng.normal(0, 0.05),
        texels_per_stud,
        np.array(reach) * np.array([-1, 1, -1, 1]),
        rng.uniform(0.3, 1.6) if rng.random() < 0.35 else 0.0,
        log_uniform(rng, 0.04, 0.4),
    )


def on_mat(rng: Generator, scene: Scene, stud_mm: float) -> Scene:
    """The same scene on the printed mat, with the world's origin in the middle of its stage."""
    width, height = np.array(PAPERS_MM["a4"]) / 2 / stud_mm
    table = scene.table._replace(
        texture=materials.mat(),
        colour=rng.uniform(0.75, 0.86) * np.array([1, 1, rng.uniform(1, 1.05)]),
        texels_per_stud=materials.MAT_TEXELS_PER_MM * stud_mm,
        edges=np.array([-width, width, -height, height]),
        gloss=rng.uniform(0, 0.4),
        roughness=0.35,
        shade=rng.uniform(0.2, 0.45),
    )
    lamps = scene.lamps.copy()
    lamps["power"] *= log_uniform(rng, 1, 4)
    # Beside paper of a known brightness, a strong glow would be light from nowhere.
    return scene._replace(table=table, lamps=lamps, finish=scene.finish._replace(glow=0.15 * rng.random() ** 3))


def _finish(rng: Generator) -> Finish:
    scuffs, ripple = float(rng.choice([0, 0, 0.08, 0.25, -0.2])), float(rng.choice([0, 0, 0.005, 0.015, 0.03]))
    bevel, gap, depth = log_uniform(rng, 0.008, 0.05), rng.uniform(0.008, 0.022), min(1.1, log_uniform(rng, 0.13, 1.8))
    (mould,) = rng.spawn(1)  # so that the edges' shape changes nothing else in a seed's scene
    is_chamfered = mould.random() < _CHAMFERED_SHARE
    is_pressed_home = rng.random() > (0.3 if is_chamfered else 0.8)
    return Finish(
        materials.wear(),
        scuffs,
        ripple,
        bevel * (not is_chamfered),
        chamfer=log_uniform(mould, 0.006, 0.03) * is_chamfered,
        chamfer_tilt=log_uniform(mould, 0.5, 1.5),
        level_gap=gap,
        level_depth=depth * (rng.uniform(0, 0.3) if is_pressed_home else rng.uniform(0.35, 1)),
        side_gap=gap + 0.003,
        side_depth=0.35 + 0.6 * depth,
        gloss=rng.uniform(0.4, 1.5),
        shininess=log_uniform(rng, 30, 900),
        glow=rng.uniform(0, 0.2) * rng.random() if rng.random() < 0.88 else rng.uniform(0.2, 0.8),
        lettering=float(rng.choice([0, 0.15, 0.35])),
    )
