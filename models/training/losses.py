"""How wrong each network's answers are, part by part."""

import torch
from torch import Tensor
from torch.nn import functional

from models.channels import (
    CHANGED,
    HEADING,
    HEAT,
    KINDS,
    KINDS_BEFORE,
    KINDS_NOW,
    LOG_PITCH,
    NUDGE,
    OFFSET,
    RULED,
    STROKES,
    Kind,
)
from models.training.labels import UNLABELLED


def _mean(losses: Tensor, weight: Tensor) -> Tensor:
    return (losses * weight).sum() / weight.sum().clamp(min=1)


def _yes_or_no(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def reader_losses(answers: Tensor, *truth: Tensor) -> dict[str, Tensor]:
    kinds, strokes, offsets, ruled = truth
    flat = ((kinds == Kind.BLACK) | (kinds == Kind.WHITE)) & (strokes[:, 0] != UNLABELLED)
    piece = (kinds > Kind.EMPTY) & (kinds < Kind.COVERED)
    empty = kinds == Kind.EMPTY
    kind = functional.cross_entropy(
        answers[:, KINDS], kinds, ignore_index=UNLABELLED, reduction="none"
    )
    missed_by = functional.smooth_l1_loss(answers[:, OFFSET], offsets, beta=0.06, reduction="none")
    return {
        "kind": 2.5 * _mean(kind, kinds != UNLABELLED),
        "strokes": _mean(_yes_or_no(answers[:, STROKES], strokes.clamp(min=0)).sum(1), flat) / 2,
        "offset": _mean(missed_by.sum(1), piece | (empty & (ruled == 1))),
        "ruled": 0.3
        * _mean(_yes_or_no(answers[:, RULED], ruled.clamp(min=0)), empty & (ruled >= 0)),
    }


def comparer_losses(answers: Tensor, *truth: Tensor) -> dict[str, Tensor]:
    changed, now, before = truth
    wrong = _yes_or_no(answers[:, CHANGED], changed.clamp(min=0))
    losses = {"changed": 8 * _mean(wrong, changed != UNLABELLED)}
    # What lies in a cell that has not changed is for the reader to say.
    moved = (changed == 1) & (torch.maximum(now, before) < Kind.COVERED)
    weight = moved + 0.05 * (changed != UNLABELLED)
    for name, channels, kinds in (("now", KINDS_NOW, now), ("before", KINDS_BEFORE, before)):
        kind = functional.cross_entropy(answers[:, channels], kinds.clamp(min=0), reduction="none")
        losses[name] = 0.6 * _mean(kind, weight)
    return losses


def sifter_losses(answers: Tensor, *truth: Tensor) -> dict[str, Tensor]:
    """It goes on comparing, so as not to forget what a piece's coming looks like."""
    changed, now, before = truth
    logits, covered = answers[:, KINDS_NOW], now == Kind.COVERED
    cover = logits[:, Kind.COVERED] - logits[:, : Kind.COVERED].logsumexp(1)
    weight = (changed == 1) * (1 - 0.5 * covered.float()) * ~(covered & (before == Kind.COVERED))
    wrong = _mean(_yes_or_no(cover, covered.float()), weight)
    comparing = {name: loss / 4 for name, loss in comparer_losses(answers, *truth).items()}
    return comparing | {"cover": 4 * wrong}


def magnifier_losses(answers: Tensor, strokes: Tensor) -> dict[str, Tensor]:
    alone, among, at_last = 4 * _yes_or_no(answers, strokes[:, None].expand_as(answers)).mean(
        (0, 2, 3)
    )
    return {"alone": 0.4 * alone, "among": 0.3 * among, "strokes": at_last}


def arbiter_losses(answers: Tensor, truth: Tensor, weight: Tensor) -> dict[str, Tensor]:
    logits = functional.pad(answers, (0, 0, 0, 1)).transpose(1, 2)
    each = truth[:, None].expand(-1, answers.shape[1], -1)
    wrong = functional.cross_entropy(logits, each, reduction="none").mean(1)
    return {"outcome": _mean(wrong, weight)}


def finder_losses(answers: Tensor, *truth: Tensor) -> dict[str, Tensor]:
    wanted, heat_weight, weight = truth
    logits, heat = answers[:, HEAT], wanted[:, HEAT]
    # Points that are already right count for little, as most of a picture is table.
    focus = (torch.sigmoid(logits) - heat).abs() + 0.02
    missed_by = (answers - wanted).abs()
    return {
        "heat": 40 * (_yes_or_no(logits, heat) * focus * heat_weight).mean(),
        "nudge": 0.5 * _mean(missed_by[:, NUDGE].sum(1), weight),
        "pitch": 2 * _mean(missed_by[:, LOG_PITCH], weight),
        "heading": 0.5 * _mean(missed_by[:, HEADING].sum(1), weight),
    }
