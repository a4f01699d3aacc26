"""The training loop, and the export to ONNX."""

import time
import warnings
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from models.synthetic.paint import Rng, pick
from models.training.muon import Muon
from models.training.samples import Sample
from models.training.scene_cache import load_shelf

PEAK_RATE, GOING_ON_RATE, HELD_RATE = 0.012, 0.005, 0.0025
HOLD = 0.4
WARM_UP_STEPS = 60
REPORT_EVERY = 250
AVERAGE_EVERY = 4
SMALL_WEIGHT = 0.2


@dataclass(frozen=True)
class Recipe:
    name: str
    network: Callable[[], nn.Module]
    draw: Callable[[int, int], Any]
    """A scene, from a seed and a number."""
    shelves: int
    sample: Callable[[Rng, Any], Sample]
    losses: Callable[..., dict[str, Tensor]]
    batch: int
    steps: int
    small_samples: tuple[Callable[[Rng, Any], Sample], ...] = ()
    """Further crops of each scene, all of one other size."""
    bfloat16: bool = False
    example: tuple[int, int, int] | None = None
    """Planes, rows and columns that it takes, if not a picture of any size."""


def _fading_mean(mean: Tensor, newest: Tensor, _: Tensor | int) -> Tensor:
    """The mean of recent weights does better than the last, so a checkpoint is always usable."""
    return mean + 0.02 * (newest - mean)


def _losses(
    recipe: Recipe, network: nn.Module, samples: list[Sample], first: nn.Module | None
) -> dict[str, Tensor]:
    pictures, *truth = (torch.from_numpy(np.stack(part)) for part in zip(*samples, strict=True))
    pictures = pictures.contiguous(memory_format=torch.channels_last)
    with torch.autocast("cpu", torch.bfloat16, enabled=recipe.bfloat16):
        answers = network(pictures).float()
    losses = recipe.losses(answers, *truth)
    if first is not None:
        # The pull fades with distance, so an answer that was quite wrong can get away.
        losses["held"] = HOLD * (answers - first(pictures)).square().log1p().mean()
    return losses


def _step_losses(
    recipe: Recipe, network: nn.Module, rng: Rng, scenes: list[Any], first: nn.Module | None
) -> dict[str, Tensor]:
    chosen = [pick(rng, scenes) for _ in range(recipe.batch)]
    losses = _losses(recipe, network.train(), [recipe.sample(rng, each) for each in chosen], first)
    if small := [sample(rng, scene) for scene in chosen for sample in recipe.small_samples]:
        # One set of normalising statistics must serve windows of every size.
        more = _losses(recipe, network.eval(), small, first)
        losses |= {f"small-{name}": SMALL_WEIGHT * loss for name, loss in more.items()}
    return losses


def save(network: nn.Module, file: Path) -> None:
    """At half precision, which halves the file and loses nothing that training would miss."""
    state = network.state_dict()
    torch.save({name: each.half() if each.ndim > 1 else each for name, each in state.items()}, file)


def restored(recipe: Recipe, file: Path) -> nn.Module:
    network = recipe.network()
    network.load_state_dict(torch.load(file))
    return network


def train(
    recipe: Recipe, work: Path, seed: int, start: Path | None = None, hold: bool = False
) -> nn.Module:
    """Writes a checkpoint into `work` as it goes. `hold` keeps the answers near `start`'s."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = restored(recipe, start) if start else recipe.network()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    first = deepcopy(network).eval().requires_grad_(False) if start and hold else None
    peak_rate = (HELD_RATE if hold else GOING_ON_RATE) if start else PEAK_RATE
    *inner, last_kernel, last_bias = network.parameters()
    kernels = [weight for weight in inner if weight.ndim > 1]
    others = [*(weight for weight in inner if weight.ndim == 1), last_kernel, last_bias]
    muon, adam = Muon(kernels), torch.optim.AdamW(others, weight_decay=0)
    averaged = AveragedModel(network, avg_fn=_fading_mean, use_buffers=True)
    shelves = (load_shelf(work, recipe.draw, seed, shelf) for shelf in range(recipe.shelves))
    scenes = [scene for shelf in shelves for scene in shelf]
    began = time.monotonic()
    totals: Counter[str] = Counter()
    for step in range(1, recipe.steps + 1):
        done = step / recipe.steps
        losses = _step_losses(recipe, network, rng, scenes, first)
        network.zero_grad()
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        rate = peak_rate * min(step / WARM_UP_STEPS, 1, 1.25 * (1 - done) + 0.01)
        adam.param_groups[0]["lr"] = rate / 4
        muon.step(rate)
        adam.step()
        if step % AVERAGE_EVERY == 0:
            averaged.update_parameters(network)
        totals.update({name: loss.item() / REPORT_EVERY for name, loss in losses.items()})
        if step % REPORT_EVERY == 0 or step == recipe.steps:
            parts = " ".join(f"{name} {total:.4f}" for name, total in totals.items())
            print(f"{recipe.name} {step} {time.monotonic() - began:.0f}s {parts}", flush=True)
            totals.clear()
            save(averaged.module, work / f"{recipe.name}.pt")
    return averaged.module


def export(network: nn.Module, file: Path, example: tuple[int, int, int] | None = None) -> None:
    axes = {
        name: {0: "batch", 2: f"{name}_rows", 3: f"{name}_columns"}
        for name in ("picture", "answers")
    }
    example = example or (next(network.parameters()).shape[1], 128, 128)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, *example),),
            file,
            input_names=["picture"],
            output_names=["answers"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def ship(recipe: Recipe, network: nn.Module, folder: Path) -> None:
    """Its checkpoint, and an ONNX file of the very same weights."""
    save(network, checkpoint := folder / f"{recipe.name}.pt")
    export(restored(recipe, checkpoint), checkpoint.with_suffix(".onnx"), recipe.example)
