"""The small neural network that scores a cell from its features, and its tuned weights."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from battleship.ai.odds import Array

Layers = list[tuple[Array, Array]]
"""Each layer's weights and biases."""


def activations(layers: Layers, inputs: Array) -> list[Array]:
    """The inputs, then what each layer makes of them: the last are the outputs."""
    values = [inputs]
    for weights, biases in layers[:-1]:
        values.append(np.maximum(values[-1] @ weights + biases, 0))
    weights, biases = layers[-1]
    return [*values, values[-1] @ weights + biases]


def scores(layers: Layers, features: Array) -> Array:
    return activations(layers, features)[-1][:, 0]


def parse_layers(text: str) -> Layers:
    return [
        (np.array(layer["weights"], np.float32), np.array(layer["biases"], np.float32))
        for layer in json.loads(text)
    ]


@cache
def tuned_layers() -> Layers:
    return parse_layers((files("battleship.ai") / "weights.json").read_text("ascii"))
