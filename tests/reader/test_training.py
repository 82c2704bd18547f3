from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("skimage")
pytest.importorskip("torch")

import torch

from kiosk.samples import SAMPLES
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece
from referee.solver.balance import stands
from vision import channels
from vision.evidence import MAT_WEIGHTS, WEIGHTS, Network, session
from vision.mat_colour import COLOUR_WEIGHTS
from vision.photo import load_photo
from vision.seam_patches import joined
from vision.seams import SEAM_WEIGHTS
from vision.tiebreak import TIEBREAK_WEIGHTS
from vision.training import __main__ as training_command
from vision.training import colour_learning, crops, learning, seam_learning, tiebreak_learning, weighing
from vision.training.convolution import Convolution
from vision.training.export import Maps, export
from vision.training.koans import STYLES, random_cluster, standing_cluster
from vision.training.mat_crops import _by_the_far_edge, mat_crop
from vision.training.network import EvidenceNetwork
from vision.training.portraits import Sitting, staged
from vision.training.restoring import restore
from vision.training.sensor import photographed_on_mat
from vision.training.specimens import specimen
from vision.training.staging import looking_at
from vision.training.tracer import render
from vision.training.visibility import settles
from vision.worths import FIRST_WORTHS

SHIPPED = (
    (EvidenceNetwork, WEIGHTS),
    (EvidenceNetwork, MAT_WEIGHTS),
    (seam_learning.SeamNetwork, SEAM_WEIGHTS),
    (tiebreak_learning.TiebreakNetwork, TIEBREAK_WEIGHTS),
    (colour_learning.ColourNetwork, COLOUR_WEIGHTS),
)


def weights_in(kind, path):
    network = kind()
    restore(network, path)
    return torch.nn.utils.parameters_to_vector(network.parameters())


@pytest.mark.parametrize("style", STYLES)
def test_random_koans_can_be_built(style):
    rng = np.random.default_rng(0)
    for count in [*range(1, 17)] * 4:
        assert len(Koan(random_cluster(rng, count, style, ["red"])).clusters()) == 1


@pytest.mark.parametrize(("side", "stride"), [(3, 1), (1, 1), (2, 2)])
def test_the_fast_convolution_has_the_gradients_of_the_plain_one(side, stride):
    torch.manual_seed(0)
    fast = Convolution(3, 5, side, stride)
    plain, picture = fast.plain(), torch.randn(2, 3, 8, 6, requires_grad=True)
    ours, theirs = (
        torch.autograd.grad(layer(picture).square().sum(), [picture, layer.weight, layer.bias])
        for layer in (fast, plain)
    )
    torch.testing.assert_close(ours[0], theirs[0], atol=1e-3, rtol=1e-3)
    torch.testing.assert_close(ours[1], theirs[1].permute(0, 2, 3, 1).flatten(1), atol=1e-3, rtol=1e-3)
    torch.testing.assert_close(ours[2], theirs[2], atol=1e-3, rtol=1e-3)


def test_the_exported_network_answers_as_pytorch_does(tmp_path):
    torch.manual_seed(0)
    network, photo = EvidenceNetwork(), np.random.default_rng(0).integers(0, 256, (48, 80, 3), np.uint8)
    picture = channels.network_input(photo / np.float32(255))
    export(network, [picture], tmp_path / "net.onnx")
    maps = Network(tmp_path / "net.onnx").look(photo, (0, 0, 80, 48), 1).maps
    exact = Maps(network)(torch.from_numpy(picture)[None])[0].detach().numpy()
    assert np.abs(maps - exact).mean() < 0.1 * exact.std(axis=(1, 2)).mean()


def test_photos_do_not_settle_a_piece_that_is_walled_in():
    stack = [(0, 0, 0, 4, 2, 3), (0, 0, 3, 2, 2, 3)]
    walls = [(0, 0, 0, 4, 1, 3), (0, 3, 0, 4, 1, 3), (0, 1, 0, 1, 2, 3), (3, 1, 0, 1, 2, 3), (0, 0, 3, 4, 4, 1)]
    for rows, expected in ((stack, True), ([*walls, (1, 1, 0, 2, 2, 3)], False)):
        clusters = [[Piece("red", *row) for row in rows]]
        scene, cameras = staged(np.random.default_rng(0), Sitting("", clusters, posed=True))
        assert settles(scene, clusters, cameras) is expected


def test_fitting_raises_the_worth_of_a_clue_that_always_tells_the_truth():
    column = 1 + list(FIRST_WORTHS).index("colour")
    clues = np.zeros((2, 1 + len(FIRST_WORTHS)))
    clues[0, column], clues[1, 0] = 1, 1.5
    worths = weighing.fitted([clues] * 100)
    assert worths.pop("colour") > 1.5
    assert worths.items() < FIRST_WORTHS.items()


def test_a_contest_sets_a_koan_against_its_rivals():
    clues = weighing.contest(Network(), 3)
    scores = clues @ [1, *FIRST_WORTHS.values()]
    assert len(scores) > 3
    assert scores[0] > np.median(scores[1:])


def test_training_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(crops, "SHARD_CROPS", 4)
    monkeypatch.setattr(learning, "SHARD_CROPS", 4)
    (tmp_path / "crops").mkdir()
    crops.write_shard(tmp_path / "crops", 0, crops.random_crop)
    first = learning.train(tmp_path, 2).read_bytes()
    assert learning.train(tmp_path, 2).read_bytes() == first
    assert learning.train(tmp_path, 3).read_bytes() != first
    assert torch.load(tmp_path / "checkpoint.pt")[0] == 3


@pytest.mark.parametrize("further", [True, False])
def test_one_command_writes_every_network_afresh_or_from_the_shipped_weights(tmp_path, monkeypatch, further):
    monkeypatch.setattr(crops, "SHARD_CROPS", 4)
    monkeypatch.setattr(learning, "SHARD_CROPS", 4)
    monkeypatch.setattr(training_command, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))
    counts = f"--shards 1 --steps {1 - further} --mat-shards 1 --mat-steps 1 --specimens 4 --contests 2".split()
    folders = ["--folder", tmp_path / "runs", "--into", tmp_path]
    training_command.main([*counts, *folders, *["--further"] * further], standalone_mode=False)
    for kind, shipped in SHIPPED:
        ours, theirs = (weights_in(kind, path) for path in (tmp_path / shipped.name, shipped))
        assert ((ours - theirs).norm() < 0.05 * theirs.norm()) == further, shipped.name
    first, mats = (weights_in(EvidenceNetwork, tmp_path / path.name) for path in (WEIGHTS, MAT_WEIGHTS))
    assert torch.equal(first, weights_in(EvidenceNetwork, WEIGHTS)) == further
    assert ((mats - first).norm() < 0.05 * first.norm()) != further


def test_the_restored_network_sees_what_the_shipped_one_does():
    network, photo = EvidenceNetwork(), load_photo(SAMPLES / "bridge-a.jpg")[160:320, 240:400]
    restore(network, MAT_WEIGHTS)
    maps = Network(MAT_WEIGHTS).look(photo, (0, 0, 160, 160), 1).maps
    picture = torch.from_numpy(channels.network_input(photo / np.float32(255)))
    restored = Maps(network)(picture[None])[0].detach().numpy()
    assert np.abs(maps - restored)[channels.SURFACE].mean() < 0.02 < maps[channels.SURFACE].std(axis=(1, 2)).mean()


def test_a_crop_of_the_mat_is_balanced_so_that_its_paper_is_neutral_and_of_one_level():
    errors = []
    for seed in range(12):
        *_, paper = mat_crop(np.random.default_rng(seed))
        picture = photographed_on_mat(np.random.default_rng(seed), np.full((32, 32, 3), paper), paper)
        errors.append(np.abs(np.median(picture[-4:], axis=(0, 1)) - 0.8).max())
    assert np.mean(errors) < 0.035  # the camera's own unevenness remains


@pytest.mark.parametrize("seed", range(4))
def test_a_crop_by_the_far_edge_shows_both_the_mat_and_the_table_beyond(seed):
    rng = np.random.default_rng(seed)
    scene, _ = staged(rng, Sitting("", [], mat=True))
    white, black = np.ones((2, 2, 3), np.float32), np.zeros((2, 2, 3), np.float32)
    scene = scene._replace(table=scene.table._replace(texture=white, floor_texture=black, gloss=0.0))
    camera = looking_at(np.zeros(3), 40, 100 * seed, 35, 0, 1000, np.full(2, crops.SIDE_PX / 2))
    whole, ended = (
        render(rng, each, camera, crops.SIDE_PX, crops.SIDE_PX).mean(axis=2)
        for each in (scene, _by_the_far_edge(rng, scene, camera))
    )
    is_beyond = ended < 0.3 * whole
    assert is_beyond[0].mean() > is_beyond[-1].mean()
    assert 0.05 < is_beyond.mean() < 0.95


def test_light_that_bounces_off_the_mat_takes_the_grey_of_its_stage():
    rng = np.random.default_rng(0)
    scene, (camera, _) = staged(rng, Sitting("", [[Piece("white", 0, 0, 0, 2, 2, 3)]], mat=True))
    middle = len(scene.table.texture) // 2
    assert scene.table.shade == pytest.approx(scene.table.texture[middle, middle, 0], abs=0.2)
    close = replace(camera, centre_px=camera.centre_px - camera.project(np.array([0, 0, 0.4])) + 4)
    on_paper = scene._replace(table=scene.table._replace(shade=1.0))
    assert render(rng, scene, close, 8, 8)[-1].mean() < 0.9 * render(rng, on_paper, close, 8, 8)[-1].mean()


@pytest.mark.parametrize(("chamfer", "glints"), [(0.0, False), (0.02, True)])
def test_chamfers_make_a_closed_seam_brighter_than_its_faces(chamfer, glints):
    rng = np.random.default_rng(0)
    scene, _ = staged(rng, Sitting("", [[Piece("grey", 0, 0, z, 2, 2, 3) for z in (0, 3)]]))
    scene.solids["lean"], scene.solids["albedo"] = 0, 0.4
    finish = scene.finish._replace(scuffs=0.0, ripple=0.0, bevel=0.0, level_depth=0.0, chamfer=chamfer)
    camera = looking_at(np.array([0, 0, 1.2]), 40, 0, 5, 0, 1600, np.array([8.0, 12.0]))
    rows = render(rng, scene._replace(finish=finish), camera, 16, 24).mean(axis=(1, 2))
    assert (rows.max() > 1.1 * max(rows[:3].mean(), rows[-3:].mean())) == glints


def test_the_seam_network_learns_from_specimens_and_is_exported_whole(tmp_path):
    lessons = [seam_learning.lesson(specimen(Network(), Network(MAT_WEIGHTS), seed, True)[0]) for seed in range(4)]
    lesson = max(lessons, key=lambda each: each.seams.sum())
    seam_learning.export_seams(seam_learning.trained([lesson], 1200), tmp_path / "seams.onnx")
    (said,) = session(tmp_path / "seams.onnx").run(None, joined(lesson.views).inputs(len(lesson.seams)))
    assert said[lesson.seams == 1].mean() > said[lesson.seams == 0].mean() + 3


def test_the_tiebreak_network_learns_to_favour_true_koans_and_is_exported_whole(tmp_path):
    fits = (specimen(Network(), Network(MAT_WEIGHTS), seed)[0] for seed in range(3))
    lessons = [lesson for fit in fits for lesson in tiebreak_learning.lessons_from(fit, one_view_too=True)]
    plainest = max(lessons, key=lambda lesson: np.bincount(lesson.pairs, minlength=len(lesson.leads)).min())
    tied = plainest._replace(leads=0 * plainest.leads)
    tiebreak_learning.export_tiebreak(tiebreak_learning.trained([tied], 3200), lessons[0], tmp_path / "ties.onnx")
    (said,) = session(tmp_path / "ties.onnx").run(None, tied.inputs())
    assert said.min() > 1


def test_the_colour_network_learns_to_overrule_the_palette_and_is_exported_whole(tmp_path):
    specimens = (specimen(Network(), Network(MAT_WEIGHTS), seed) for seed in range(4))
    fit, colours = max(specimens, key=lambda each: each[0].on_print * len(set(each[1])))
    renamed = [(colour + 1) % len(COLOURS) for colour in colours]
    both, one = colour_learning.lessons_from(fit, renamed, one_view_too=True)
    colour_learning.export_colours(colour_learning.trained([both], 8000), one, tmp_path / "colours.onnx")
    (said,) = session(tmp_path / "colours.onnx").run(None, both.clues.inputs())
    assert (both.clues.odds.argmax(axis=1).tolist(), said.argmax(axis=1).tolist()) == (colours, renamed)


def test_koans_for_photos_would_not_fall_over():
    rng = np.random.default_rng(0)
    assert all(stands(Koan(standing_cluster(rng, 8, "tower", ["red"]))) for _ in range(20))
