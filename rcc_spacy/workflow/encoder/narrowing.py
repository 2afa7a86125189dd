"""Takes neurons out of the feed-forward layers, which serve a hundred languages and cost two thirds of the time.

On Japanese text, many say little that the others do not. Those go, and the rest take over their part by least squares.
"""

from collections.abc import Sequence

import torch
from spacy.util import minibatch
from torch import Tensor, nn
from tqdm import tqdm

from .lessons import Exercise
from .model import Reader

_NEURONS_AT_A_TIME, _WINDOWS_AT_A_TIME = 32, 32
_DAMPING = 0.01  # of the mean variance; it keeps a neuron that the sample hardly stirs from being leaned on


@torch.no_grad()
def narrow(reader: Reader, neurons: int, sample: Sequence[Exercise]) -> None:
    """Leaves so many in each layer. With no sample, it only shapes the layers for a checkpoint to be loaded."""
    moments = _moments(reader, sample) if sample else {}
    for layer in reader.transformer.encoder.layer:
        into, out = layer.intermediate.dense, layer.output.dense
        kept, weights, bias = torch.arange(into.out_features)[:neurons], out.weight[:, :neurons], out.bias
        if sample:
            mean, covariance = moments[out]
            kept, weights = _fewer(out.weight, covariance, neurons)
            bias = bias + out.weight @ mean - weights @ mean[kept]
        _set(into, into.weight[kept], into.bias[kept])
        _set(out, weights, bias)


def _moments(reader: Reader, sample: Sequence[Exercise]) -> dict[nn.Module, tuple[Tensor, Tensor]]:
    """The mean and covariance of each layer's neurons, by the module that reads them."""
    seen: dict[nn.Module, list[Tensor]] = {layer.output.dense: [] for layer in reader.transformer.encoder.layer}
    hooks = [out.register_forward_pre_hook(lambda out, given: seen[out].append(given[0][0])) for out in seen]
    rows = [row for exercise in sample for row, _ in exercise.frames()]
    count, device = sum(map(len, rows)), reader.projection.weight.device
    means, products = (dict.fromkeys(seen, torch.zeros((), device=device)) for _ in range(2))
    for batch in minibatch(tqdm(rows, "narrowing", mininterval=10), _WINDOWS_AT_A_TIME):
        for row in batch:
            reader(torch.as_tensor(row, device=device)[None])
        for out, own in seen.items():
            values = torch.cat(own)
            means[out], products[out] = means[out] + values.sum(0) / count, products[out] + values.T @ values / count
            own.clear()
    for hook in hooks:
        hook.remove()
    return {out: (mean, products[out] - mean.outer(mean)) for out, mean in means.items()}


def _fewer(weights: Tensor, covariance: Tensor, neurons: int) -> tuple[Tensor, Tensor]:
    """The neurons to keep and their new weights. As in Optimal Brain Surgeon, the one that is missed least goes."""
    kept = torch.arange(len(covariance), device=covariance.device)
    inverse = torch.linalg.inv(covariance + _DAMPING * covariance.diag().mean() * torch.diag(torch.ones_like(kept)))
    while len(kept) > neurons:
        order = (weights.square().sum(0) / inverse.diag()).argsort()
        going, staying = order.tensor_split([min(_NEURONS_AT_A_TIME, len(kept) - neurons)])
        staying = staying.sort().values
        shares = torch.linalg.solve(inverse[going][:, going], inverse[going][:, staying])
        weights = weights[:, staying] - weights[:, going] @ shares
        inverse = inverse[staying][:, staying] - inverse[:, going][staying] @ shares
        kept = kept[staying]
    return kept, weights


def _set(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = (nn.Parameter(own.contiguous(), linear.weight.requires_grad) for own in (weight, bias))
    linear.out_features, linear.in_features = weight.shape
