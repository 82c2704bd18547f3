from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("skimage")

from referee.koan import Piece
from vision.differences import differences
from vision.evidence import MAT_WEIGHTS, UPRIGHT, Network, session
from vision.lattice.rivals import Rival
from vision.lattice.search import scored
from vision.tiebreak import TIEBREAK_WEIGHTS, _judged, decided
from vision.training.glimpses import glimpse
from vision.training.portraits import Sitting, staged
from vision.training.visibility import boxes_of

PLATE, BRICK = Piece("blue", 0, 0, 0, 4, 2, 1), Piece("yellow", 0, 0, 1, 4, 2, 3)
WALLS = [Piece("red", *row) for row in [(0, 0, 0, 4, 1, 3), (0, 3, 0, 4, 1, 3), (0, 1, 0, 1, 2, 3), (3, 1, 0, 1, 2, 3)]]
ROOF, INMATE = Piece("white", 0, 0, 3, 4, 4, 1), Piece("red", 1, 1, 0, 2, 2, 3)


def seen(pieces):
    rng, eye = np.random.default_rng(0), Network(MAT_WEIGHTS)
    scene, cameras = staged(rng, Sitting("", [pieces], mat=True, posed=True))
    return [glimpse(rng, eye, scene, camera, boxes_of(pieces), (30, 26), UPRIGHT, True) for camera in cameras]


def lead(sights, ours, theirs):
    fit, other = (scored(sights, boxes_of(pieces)) for pieces in (ours, theirs))
    return session(TIEBREAK_WEIGHTS).run(None, differences(fit, [other]).inputs())[0].item()


@pytest.fixture(scope="module")
def sights():
    return seen([PLATE, BRICK])


def test_a_clear_sliver_gives_long_odds_whichever_fit_comes_first(sights):
    truth, shorter = [PLATE, BRICK], [PLATE._replace(dx=3), BRICK]
    assert lead(sights, truth, shorter) > 4
    assert lead(sights, shorter, truth) == pytest.approx(-lead(sights, truth, shorter), abs=1e-3)


def test_fits_that_look_alike_differ_in_no_pixel_and_get_short_odds():
    small, large = ([*WALLS, ROOF, inmate] for inmate in (INMATE._replace(dx=1), INMATE))
    sights = seen(large)
    assert not len(differences(scored(sights, boxes_of(small)), [scored(sights, boxes_of(large))]).seen)
    assert abs(lead(sights, small, large)) < 3


def test_a_fit_gives_way_to_a_likelier_rival(sights):
    decision = decided(scored(sights, boxes_of([PLATE._replace(dx=3), BRICK])))
    assert sorted(decision.fit.boxes.tolist()) == boxes_of([PLATE, BRICK]).tolist()
    assert min(rival.margin for rival in decision.rivals) > 0


def test_where_each_fit_loses_to_the_next_the_one_that_loses_least_stands(sights, monkeypatch):
    fits = [scored(sights, boxes_of([PLATE._replace(dx=length), BRICK])) for length in (2, 3, 4)]
    losses = {
        fit.key: [Rival(0, lead, fits[n - 1])] for n, (fit, lead) in enumerate(zip(fits, (-3, -4, -1), strict=True))
    }
    monkeypatch.setattr("vision.tiebreak._judged", lambda fit, near: losses[fit.key])
    assert decided(fits[0]).fit.key == fits[2].key


def test_a_second_photo_from_the_same_side_lengthens_no_odds(sights):
    once, twice = (decided(scored(sights[:1] * count, boxes_of([PLATE, BRICK]))) for count in (1, 2))
    assert twice.rivals[0].margin < once.rivals[0].margin + 0.5


def judging_all_alike(monkeypatch, lead):
    network = SimpleNamespace(run=lambda _, inputs: [np.full(len(inputs["leads"]), lead)])
    monkeypatch.setattr("vision.tiebreak.kept_session", lambda _: network)


def test_a_reading_with_a_piece_in_the_air_needs_more_evidence(monkeypatch):
    post, beam = Piece("blue", 1, 0, 0, 2, 2, 3), Piece("yellow", 0, 0, 3, 4, 2, 3)
    sights = seen([post, beam])
    held, afloat = (
        scored(sights, boxes_of([post, *parts])) for parts in ([beam], [beam._replace(dx=3), beam._replace(x=3, dx=1)])
    )
    judging_all_alike(monkeypatch, 0.5)
    assert _judged(held, [Rival(1, 0, afloat)])[0].margin > 3
    assert _judged(afloat, [Rival(1, 0, held)])[0].margin < 0


def test_a_rival_that_lacks_only_plain_seams_is_no_rival(monkeypatch):
    beams = [Piece(colour, 0, 0, z, 4, 2, 3) for colour, z in (("red", 0), ("yellow", 3))]
    halves = [beam._replace(x=x, dx=2) for beam in beams for x in (0, 2)]
    sights = seen(halves)
    uncut = scored(sights, boxes_of(beams))
    monkeypatch.setattr("vision.tiebreak.contenders", lambda *_: [Rival(0, 0, uncut)])
    judging_all_alike(monkeypatch, -1.0)
    decision = decided(scored(sights, boxes_of(halves)))
    assert (len(decision.fit.boxes), decision.rivals) == (4, [])
