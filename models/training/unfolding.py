"""Turns an exported network back into one that can be trained further."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

FILTER_NORM = 3
"""Batch normalisation hides a filter's length, but a longer one is turned less by each step."""


def unfold(network: nn.Module, exported: Path, pictures: Tensor) -> None:
    """Gives `network` the exported weights, so that it answers alike.

    The export folds each normalisation into its convolution. `pictures`, a typical batch, give
    the means and spreads with which to part them again.
    """
    graph = onnx.load(exported).graph
    stored = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer
    }
    folded = [[stored[name] for name in n.input[1:]] for n in graph.node if n.op_type == "Conv"]
    convolutions = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    if [kernel.shape for kernel, _ in folded] != [layer.weight.shape for layer in convolutions]:
        raise ValueError(f"{exported} is not a {type(network).__name__.lower()} of this design")
    normalisations = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d)]
    *inner, (last_kernel, last_bias) = folded
    convolutions[-1].load_state_dict({"weight": last_kernel, "bias": last_bias})
    hooks = [
        _part(convolution, normalisation, *weights)
        for convolution, normalisation, weights in zip(
            convolutions[:-1], normalisations, inner, strict=True
        )
    ]
    with torch.no_grad():
        network.eval()(pictures)
    for hook in hooks:
        hook.remove()
    network.train()


def _part(
    convolution: nn.Conv2d, normalisation: nn.BatchNorm2d, kernel: Tensor, bias: Tensor
) -> torch.utils.hooks.RemovableHandle:
    shrunk = kernel.flatten(1).norm(dim=1) / FILTER_NORM
    convolution.load_state_dict({"weight": kernel / shrunk.view(-1, 1, 1, 1)})

    def settle(_: nn.Module, given: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(given[0], dim=(0, 2, 3))
        state = {
            "running_mean": mean,
            "running_var": variance,
            "weight": shrunk * (variance + normalisation.eps).sqrt(),
            "bias": shrunk * mean + bias,
        }
        normalisation.load_state_dict(state, strict=False)

    return normalisation.register_forward_pre_hook(settle)
