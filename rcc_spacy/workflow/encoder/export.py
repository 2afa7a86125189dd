"""From the trained PyTorch model to the files that ONNX Runtime runs, with the weights in eight bits."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ...ml.encoder import READER, scorer_file
from ...ml.questions import HINTS, SLOTS
from .model import Model, Reader

_LARGEST_FILE = 49_000_000


def exported_parts(model: Model, windows: Sequence[np.ndarray]) -> dict[str, bytes]:
    """`windows` are a sample of what the reader will see."""
    model.cpu().eval()
    graph = _graph(_ready_to_round(model.reader, windows), {"ids": (torch.full((1, 12), 7), 1)}, ["vectors"])
    reader = zlib.compress(_rounded(graph))  # the weights fill only seven of their bits
    cuts = range(0, len(reader), _LARGEST_FILE)
    parts = {f"{READER}_{i}.bin": reader[at : at + _LARGEST_FILE] for i, at in enumerate(cuts, 1)}
    inputs = {
        "vectors": (torch.zeros(9, model.reader.projection.out_features), 0),
        "pieces": (torch.zeros(5, SLOTS, dtype=torch.long), 0),
        "hints": (torch.zeros(5, HINTS, dtype=torch.long), 0),
    }
    for task, scorer in model.scorers.items():
        parts[scorer_file(task)] = _graph(_HalfStored(scorer), inputs, ["logits"]).SerializeToString()
    return parts


def _graph(module: nn.Module, inputs: dict[str, tuple[Tensor, int]], outputs: list[str]) -> onnx.ModelProto:
    """Each input is an example, and the axis whose length varies."""
    program = torch.onnx.export(
        module.eval(),
        tuple(example for example, _ in inputs.values()),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=tuple({axis: torch.export.Dim.DYNAMIC} for _, axis in inputs.values()),
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    del graph.graph.value_info[:]
    # The exporter notes where each node's source is on this machine.
    inner = graph.graph
    noted: list[Any] = [graph, inner, *inner.node, *inner.initializer, *inner.input, *inner.output]
    for item in noted:
        del item.metadata_props[:]
    return graph


def _rounded(graph: onnx.ModelProto) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "reader.onnx")
        # With their full range, signed weights overflow on processors without VNNI.
        options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
        quantize_dynamic(graph, path, op_types_to_quantize=["MatMul"], **options)
        return path.read_bytes()


def _ready_to_round(original: Reader, windows: Sequence[np.ndarray]) -> Reader:
    """The same function, in a form that loses less to rounding."""
    reader, means, peaks = deepcopy(original), defaultdict(list), defaultdict(list)

    def observe(linear: nn.Module, given: tuple[Tensor]) -> None:
        inputs = given[0][0]
        means[linear].append(inputs.mean(0))
        peaks[linear].append((inputs - inputs.mean(0)).abs().amax(0))

    hooks = [module.register_forward_pre_hook(observe) for module in reader.modules() if isinstance(module, nn.Linear)]
    with torch.no_grad():
        for ids in windows:
            reader(torch.as_tensor(ids)[None])
        for hook in hooks:
            hook.remove()
        for parent in list(reader.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear):
                    setattr(
                        parent, name, _Levelled(child, *(torch.stack(seen[child]).mean(0) for seen in (means, peaks)))
                    )
                elif isinstance(child, nn.Embedding):
                    setattr(parent, name, _ByteEmbedding(child))
    return reader


class _Levelled(nn.Module):
    """All inputs are rounded on one scale, which a few huge ones would spoil.

    So each input's mean goes into the bias, and half of a large one's range, in logarithms, into its weights.
    """

    def __init__(self, linear: nn.Linear, mean: Tensor, peak: Tensor) -> None:
        super().__init__()
        scale = (peak / peak.median()).clamp(min=1).sqrt()
        self.linear, self.mean, self.shrink = linear, nn.Buffer(mean), nn.Buffer(1 / scale)
        linear.bias.add_(linear.weight @ mean)
        linear.weight.mul_(scale)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear((inputs - self.mean) * self.shrink)


class _ByteEmbedding(nn.Module):
    """ONNX Runtime would give the whole table one scale. Here each row has its own, after the mean is taken out."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.mean = nn.Buffer(embedding.weight.mean(0))
        rows = embedding.weight - self.mean
        self.scales = nn.Buffer(rows.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127)
        self.rows = nn.Buffer((rows / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        rows, scales = (nn.functional.embedding(ids, table) for table in (self.rows, self.scales))
        return rows.float() * scales + self.mean


class _HalfStored(nn.Module):
    """A scorer whose file holds 16-bit weights. It computes in 32."""

    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = deepcopy(scorer).half()

    def forward(self, vectors: Tensor, pieces: Tensor, hints: Tensor) -> Tensor:
        weights = {name: own.float() for name, own in self.scorer.named_parameters()}
        return torch.func.functional_call(self.scorer, weights, (vectors, pieces, hints))
