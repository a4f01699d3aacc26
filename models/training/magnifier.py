"""The magnifier, which reads each side of a tile beside the sides of the other tiles in view.

No network can know this set's strokes beforehand. The tiles that show plainly teach it them.
"""

import torch
from torch import Tensor, nn

from models.channels import BLACK, LEVEL, SIDE_PIXELS, SIDE_PLANES, SIGNS, TABLE
from models.training.networks import Residual, layer

WIDTH, KEYS, GIST, GAIN = 96, 48, 16, 4
KINSHIPS = 4
"""Another tile's side faces the same way or not, and is of the same colour or not."""
EXEMPLARY = 2.0
"""The logit at which a side counts as half an example."""
OTHER_LIGHT = 1.5
"""How fast an example loses its worth, the lighter or darker it is."""


def _two_layers(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128), nn.SiLU(), nn.Linear(128, WIDTH))


class OwnTile(nn.Module):
    """Each side hears the other three, in an order that no mirror changes."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.news = nn.LayerNorm(WIDTH), _two_layers(5 * WIDTH)

    def forward(self, sides: Tensor) -> Tensor:
        own = self.norm(sides)
        facing, flanks = own[:, :, [2, 3, 0, 1]], own[:, :, [3, 0, 1, 2]] + own[:, :, [1, 2, 3, 0]]
        heard = torch.cat([own, facing, flanks, own * facing, own * flanks], -1)
        return torch.add(sides, self.news(heard))


class OtherTiles(nn.Module):
    """Each side is set beside the mean stroke of each kinship, and two means of bare sides."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.keys = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, KEYS)
        self.queries, self.trust = nn.Linear(WIDTH, KINSHIPS * KEYS), nn.Linear(WIDTH, 1)
        self.likeness, self.gist = nn.Linear(KEYS, GIST), nn.Linear(KEYS, GIST)
        self.news = _two_layers(WIDTH + (KINSHIPS + 2) * (2 * GIST + 2))

    def forward(self, sides: Tensor, logits: Tensor, kinship: Tensor) -> Tensor:
        own = self.norm(sides).flatten(1, 2)
        trust = torch.sigmoid(self.trust(own) + EXEMPLARY).flatten(1)
        stroked, bare = (
            (torch.sigmoid(sign * logits.flatten(1) - EXEMPLARY) * trust)[:, None, None]
            for sign in (1, -1)
        )
        near_and_far = torch.stack([kinship[:, 0], 0.3 * kinship[:, 1:].sum(1)], 1)
        weights = torch.cat([kinship * stroked, near_and_far * bare], 1)
        count = weights.sum(-1, keepdim=True)
        means = (weights @ self.keys(own)[:, None] / (count + 0.5)).transpose(1, 2)
        queries = torch.stack(self.queries(own).split(KEYS, -1), 2)[:, :, [*range(KINSHIPS), 0, 0]]
        amounts = [(count / (count + half)).transpose(1, 2) for half in (0.5, 3)]
        found = torch.cat([self.likeness(queries * means), self.gist(means), *amounts], -1)
        return torch.add(sides, self.news(torch.cat([own, found.flatten(2)], -1)).view_as(sides))


def _kinship(signs: Tensor) -> Tensor:
    """For each kinship, how much every side may learn from every other."""
    black, level, table = (signs[:, :, 0, sign] for sign in (BLACK, LEVEL, TABLE))
    tile = torch.ones_like(table).cumsum(1)
    others = (table[:, :, None] == table[:, None]) & (tile[:, :, None] != tile[:, None])
    alike = black[:, :, None] == black[:, None]
    lit_alike = torch.exp(-OTHER_LIGHT * (level[:, :, None] - level[:, None]).abs())
    colours = (others & alike) * lit_alike, (others & ~alike).float()
    pairs = [
        (colour[:, :, None, :, None] * ways[:, None]).flatten(3).flatten(1, 2)
        for ways in (torch.eye(4), 1 - torch.eye(4))
        for colour in colours
    ]
    return torch.stack(pairs, 1)


class Magnifier(nn.Module):
    """The sides of some tiles in; three ever better opinions on each out."""

    def __init__(self) -> None:
        super().__init__()
        self.alone = nn.Sequential(
            layer(SIDE_PLANES, 16, 4, 2),
            Residual(layer(16, 16)),
            layer(16, 32, 4, 2),
            Residual(layer(32, 32), layer(32, 32)),
            layer(32, 48, 4, 2),
            Residual(layer(48, 48)),
            nn.Conv2d(48, WIDTH, 4, bias=False),
            nn.BatchNorm2d(WIDTH),
        )
        self.signs = nn.Linear(SIGNS, WIDTH)
        self.own_tile = nn.ModuleList([OwnTile(), OwnTile()])
        self.other_tiles = nn.ModuleList([OtherTiles(), OtherTiles()])
        self.answers = nn.ModuleList([nn.Linear(WIDTH, 1) for _ in range(3)])

    def forward(self, planes: Tensor) -> Tensor:
        planes = planes.permute(0, 3, 2, 1)
        signs, pixels = planes[..., :SIGNS], planes[..., SIGNS:]
        patches = pixels.reshape(-1, SIDE_PIXELS, SIDE_PIXELS, SIDE_PLANES).permute(0, 3, 1, 2)
        sides, kinship, logits = self.signs(signs), _kinship(signs), []
        sides = sides + self.alone(patches).view_as(sides)
        for own, others, answer in zip(self.own_tile, self.other_tiles, self.answers, strict=False):
            sides = own(sides)
            logits.append(GAIN * answer(sides))
            sides = others(sides, logits[-1].detach(), kinship)
        logits.append(GAIN * self.answers[-1](sides))
        return torch.cat(logits, -1).permute(0, 3, 2, 1)
