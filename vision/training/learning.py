"""The training loop. It resumes from its checkpoint, and takes up new shards as they appear."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from vision import channels
from vision.arrays import Floats
from vision.training.convolution import PRECISION
from vision.training.crops import LABEL_STEPS, SHARD_CROPS
from vision.training.export import export
from vision.training.muon import Muon
from vision.training.network import EvidenceNetwork, losses
from vision.training.restoring import restore
from vision.training.sensor import photographed, photographed_on_mat
from vision.training.truth import COLOUR_INDEX

BATCH = 12
_CHECKPOINT, _CHECKPOINT_STEPS = "checkpoint.pt", 250
_WARM_UP_STEPS = 100
_MATRIX_RATE, _OTHER_RATE = 1.1e-3, 4e-4


def _shards(folder: Path) -> list[Floats]:
    return [np.load(path, mmap_mode="r") for path in sorted((folder / "crops").glob("*.npy"))]


def _batch(rng: Generator, shards: list[Floats], precision: torch.dtype, count: int = BATCH) -> tuple[Tensor, Tensor]:
    pictures, wanted = [], []
    for _ in range(count):
        # Later shards have been seen less often, if they were rendered while the training ran.
        crop = shards[int(len(shards) * rng.random() ** 0.6)][rng.integers(SHARD_CROPS)]
        light, labels = crop["light"], crop["labels"].copy().transpose(2, 0, 1)
        if rng.random() < 0.5:
            light, labels = light[:, ::-1], channels.mirrored(labels)
        side_on = np.abs(labels[channels.UP.stop - 1]).max() < 0.4 * LABEL_STEPS  # most of these are lying
        quarters = int(rng.integers(4)) if side_on or rng.random() < (0.05 if crop["paper"].any() else 0.3) else 0
        light, labels = np.ascontiguousarray(np.rot90(light, quarters), np.float32), channels.turned(labels, quarters)
        picture = photographed_on_mat(rng, light, crop["paper"]) if crop["paper"].any() else photographed(rng, light)
        pictures.append(channels.network_input(picture))
        wanted.append(labels.transpose(1, 2, 0))
    stacked = torch.from_numpy(np.stack(wanted)).float()
    stacked[..., :COLOUR_INDEX] /= LABEL_STEPS
    return torch.from_numpy(np.stack(pictures)).to(precision).permute(0, 3, 1, 2), stacked


def train(folder: Path, steps: int, after: Path | None = None) -> Path:
    """Trains on `folder`/crops up to `steps` steps, and returns the exported network's path.

    `after` is an exported network, whose weights are the first ones.
    """
    torch.manual_seed(0)
    network, checkpoint, exported = EvidenceNetwork(), folder / _CHECKPOINT, folder / "evidence.onnx"
    if after:
        restore(network, after)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97))  # type: ignore[no-untyped-call]
    matrices = [p for name, p in network.named_parameters() if p.ndim == 2 and "head" not in name]
    others = [p for name, p in network.named_parameters() if p.ndim == 1 or "head" in name]
    muon = Muon(matrices, _MATRIX_RATE, decay=0.15)
    adam = torch.optim.AdamW(others, _OTHER_RATE, weight_decay=0)
    kept: list[torch.nn.Module | torch.optim.Optimizer] = [network, average, muon, adam]
    start = 0
    if checkpoint.exists():
        start, *states = torch.load(checkpoint)
        for part, state in zip(kept, states, strict=True):
            part.load_state_dict(state)
    rng, totals = np.random.default_rng(start), Counter[str]()
    for step in tqdm(range(start, steps), initial=start, total=steps, disable=None):
        if step == start or step % _CHECKPOINT_STEPS == 0:
            shards = _shards(folder)
        pace = min((step + 1) / _WARM_UP_STEPS, 1, 0.01 + (1 - step / steps) / 0.75)
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = _MATRIX_RATE * pace, _OTHER_RATE * pace
        pictures, labels = _batch(rng, shards, PRECISION)
        fine, broad = network(pictures)
        parts = losses(fine, broad, labels)
        torch.stack(list(parts.values())).sum().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        muon.advance()
        adam.step()
        network.zero_grad()
        totals.update({name: loss.item() for name, loss in parts.items()})
        if step % 8 == 0 or step + 1 == steps:
            average.update_parameters(network)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            torch.save([step + 1, *(part.state_dict() for part in kept)], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            report = " ".join(f"{name} {total / _CHECKPOINT_STEPS:.3f}" for name, total in totals.items())
            tqdm.write(f"step {step + 1}: {report}", sys.stderr)
            totals.clear()
    examples, _ = _batch(np.random.default_rng(0), _shards(folder), torch.float32, 8 * BATCH)
    # Side by side, so that each example holds the loudest of several crops.
    sheets = (torch.cat(list(some), dim=2).permute(1, 2, 0).numpy() for some in torch.split(examples, BATCH // 2))
    export(average.module, sheets, exported)  # type: ignore[arg-type]
    return exported
