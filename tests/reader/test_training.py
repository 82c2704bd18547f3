import numpy as np
import pytest

pytest.importorskip("skimage")
pytest.importorskip("torch")

import torch

from referee.koan import Koan
from vision import channels
from vision.evidence import Network
from vision.training import crops, learning, weighing
from vision.training.convolution import Convolution
from vision.training.koans import STYLES, random_cluster
from vision.training.network import EvidenceNetwork, export
from vision.worths import FIRST_WORTHS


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


def test_opencv_runs_the_exported_network_as_pytorch_does(tmp_path):
    torch.manual_seed(0)
    network, photo = EvidenceNetwork(), np.random.default_rng(0).integers(0, 256, (48, 80, 3), np.uint8)
    export(network, tmp_path / "net.onnx")
    maps = Network(tmp_path / "net.onnx").look(photo, (0, 0, 80, 48), 1).maps
    fine, _ = network(torch.from_numpy(channels.network_input(photo / np.float32(255))).permute(2, 0, 1)[None])
    np.testing.assert_allclose(maps[channels.NORMAL], fine[0, channels.NORMAL].detach(), atol=1e-3)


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
    crops.write_shard(tmp_path / "crops", 0)
    first = learning.train(tmp_path, 2).read_bytes()
    assert learning.train(tmp_path, 2).read_bytes() == first
    assert learning.train(tmp_path, 3).read_bytes() != first
    assert torch.load(tmp_path / "checkpoint.pt")[0] == 3
