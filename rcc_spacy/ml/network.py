"""A small network over sparse and dense features, in Thinc: a linear model plus one hidden layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Dropout, Model, add, chain

from ..tables.archives import Arrays
from ..tables.store import TablesError
from .keys import find, keys_of


class Features(NamedTuple):
    """Rows of features. The sparse ones are listed row after row."""

    keys: np.ndarray
    lengths: np.ndarray  # each row's number of keys, at least 1
    dense: np.ndarray
    values: np.ndarray | None = None  # of the keys; 1 if not given

    @classmethod
    def named(cls, names: Sequence[Sequence[str]], dense: np.ndarray | None = None) -> Features:
        dense = np.zeros((len(names), 0), np.float32) if dense is None else dense
        return cls(keys_of(name for row in names for name in row), np.array([len(row) for row in names]), dense)


class Inputs(NamedTuple):
    """Features as a network's layers read them: the sparse ones by the rows of its two tables."""

    linear: csr_array
    embedded: csr_array
    dense: np.ndarray


@dataclass(frozen=True)
class Network:
    keys: np.ndarray  # sorted
    linear: np.ndarray  # a row for each key, and a last one of zeros for unknown keys
    embedded: np.ndarray  # each such row's row of `embedding`; a rare key has the last, of zeros
    embedding: np.ndarray
    dense: np.ndarray  # from the dense features to the hidden layer and, in the last columns, the outputs
    bias: np.ndarray
    output: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Network:
        """Copies the weights."""
        own = {field.name: arrays[field.name] for field in fields(cls)}
        return cls(
            **{name: array.astype(np.float32) if array.dtype.kind == "f" else array for name, array in own.items()}
        )

    def to_arrays(self) -> Arrays:
        """The two large matrices are rounded to steps of 1/256, which costs no accuracy and compresses well."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return arrays | {name: (np.round(arrays[name] * 256) / 256).astype("f2") for name in ("linear", "embedding")}

    def inputs(self, features: Features) -> Inputs:
        if features.dense.shape[1] != len(self.dense):
            raise TablesError(
                f"A network of these tables reads {len(self.dense)} dense features, and this release gives it "
                f"{features.dense.shape[1]}. Build the tables again."
            )
        rows, known = find(self.keys, features.keys)
        rows = np.where(known, rows, len(self.keys)).astype(np.int32)
        values = known.astype(np.float32) if features.values is None else features.values * known
        bounds = np.concatenate([[0], features.lengths.cumsum()], dtype=np.int32)
        count, deep = len(features.lengths), self.embedded[rows]
        linear = csr_array((values, rows, bounds), (count, len(self.linear)))
        deep_values = values * (deep < len(self.embedding) - 1)
        return Inputs(linear, csr_array((deep_values, deep, bounds), (count, len(self.embedding))), features.dense)

    def logits(self, features: Features) -> np.ndarray:
        return self.model.predict(self.inputs(features))

    @cached_property
    def model(self) -> Model:
        """From Inputs to logits. Its parameters are this network's arrays."""
        width = self.embedding.shape[1]
        hidden: Model = chain(
            add(
                _product("embedding", "embedded", self.embedding),
                _product("dense_hidden", "dense", self.dense[:, :width], self.bias[:width]),
            ),
            Model("relu", _relu),
            Dropout(),
        )
        model: Model = add(
            chain(hidden, _product("output", None, self.output)),
            _product("linear", "linear", self.linear),
            _product("dense_output", "dense", self.dense[:, width:], self.bias[width:]),
        )
        model.set_ref("hidden", hidden.layers[0])
        return model

    def with_parameters_of(self, model: Model) -> Network:
        layers: dict[str, Any] = {layer.name: layer for layer in model.walk()}
        tables = {name: layers[name].get_param("W") for name in ("linear", "embedding", "output")}
        dense, bias = ([layers[f"dense_{to}"].get_param(name) for to in ("hidden", "output")] for name in "Wb")
        return replace(self, dense=np.hstack(dense), bias=np.hstack(bias), **tables)

    def contributions(self, inputs: Inputs, outputs: np.ndarray) -> np.ndarray:
        """How far each key lifts its row's output above the mean of all."""
        linear, from_hidden = self._centred
        active = from_hidden[outputs] * (self.model.get_ref("hidden").predict(inputs) > 0)
        rows = np.repeat(np.arange(len(outputs)), np.diff(inputs.linear.indptr))
        found = linear[outputs[rows], inputs.linear.indices] * inputs.linear.data
        deep = np.flatnonzero(inputs.embedded.data)
        through = np.einsum("ij,ij->i", self.embedding[inputs.embedded.indices[deep]], active[rows[deep]])
        found[deep] += through * inputs.embedded.data[deep]
        return found

    @cached_property
    def _centred(self) -> list[np.ndarray]:
        return [(weights - weights.mean(axis=1, keepdims=True)).T for weights in (self.linear, self.output)]

    def adjusted(self, factor: float, shift: np.ndarray) -> Network:
        """The network whose logits are `factor` times these, plus `shift`."""
        width = self.embedding.shape[1]
        dense, bias = self.dense.copy(), self.bias.copy()
        dense[:, width:] *= factor
        bias[width:] = bias[width:] * factor + shift
        return replace(self, linear=self.linear * factor, dense=dense, bias=bias, output=self.output * factor)


def _product(name: str, field: str | None, weights: np.ndarray, bias: np.ndarray | None = None) -> Model:
    """A linear layer on one of the Inputs, or on the layer before. Thinc's own takes no sparse matrix."""

    def forward(model: Any, given: Any, is_train: bool) -> tuple[np.ndarray, Callable]:
        rows = getattr(given, field) if field else given

        def backprop(gradient: np.ndarray) -> Any:
            model.inc_grad("W", np.ascontiguousarray(rows.T @ gradient))
            if bias is not None:
                model.inc_grad("b", gradient.sum(axis=0))
            return 0 if field else gradient @ model.get_param("W").T

        product = rows @ model.get_param("W")
        return product if bias is None else product + model.get_param("b"), backprop

    parameters = {"W": np.ascontiguousarray(weights)} | ({} if bias is None else {"b": bias})
    return Model(name, forward, params=parameters)  # type: ignore[arg-type]


def _relu(model: Any, summed: Any, is_train: bool) -> tuple[np.ndarray, Callable]:
    active = model.ops.relu(summed)
    return active, lambda gradient: model.ops.backprop_relu(gradient, active)
