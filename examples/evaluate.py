"""Evaluates positions with a Kingmaker model, using only NumPy and safetensors.

Usage: python evaluate.py MODEL.safetensors SAMPLES.npz
"""

import sys

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.floating]


def relu(x: Floats) -> Floats:
    return np.maximum(x, 0)


def mlp(w: dict[str, Floats], x: Floats) -> tuple[Floats, Floats]:
    a, b = np.split(np.clip(x @ w["input.weight"] + w["input.bias"], 0, 1), 2, axis=1)
    first = a * b
    second = relu(first @ w["hidden.weight"] + w["hidden.bias"])
    third = second + relu(second @ w["residual.weight"] + w["residual.bias"])
    return third @ w["value.weight"].T + w["value.bias"], first @ w["policy.weight"].T + w["policy.bias"]


def cells(text: str) -> NDArray[np.int64]:
    return np.array([cell.split(",") for cell in text.split()], dtype=np.int64)


def patterns(table: Floats, about: dict[str, str], x: Floats) -> Floats:
    def starts(extent: int, size: int) -> list[int]:
        return [*range(0, extent - size, max(size // 2, 1)), max(extent - size, 0)]

    plane, row, column = cells(about["feature_cells"]).T
    digit = (plane == 0) + 2 * (plane == max((plane.max() + 1) // 2, 1))
    height = int(about["pattern_rows"])
    sums = np.zeros((len(x), 3))
    for top in starts(int(about["rows"]), height):
        for left in starts(int(about["columns"]), 4):
            inside = (digit > 0) & (top <= row) & (row < top + height) & (left <= column) & (column < left + 4)
            squares, place = np.unique((100 * row + column)[inside], return_inverse=True)
            sums[:, :2] += table[x[:, inside].astype(np.int64) @ (digit[inside] * 3**place)]
            table = table[3 ** len(squares) :]
    return sums


def resnet(w: dict[str, Floats], about: dict[str, str], x: Floats) -> tuple[Floats, Floats]:
    def linear(name: str, x: Floats) -> Floats:
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def conv(name: str, x: Floats) -> Floats:
        size = w[f"{name}.weight"].shape[-1]
        padded = np.pad(x, [(0, 0), (0, 0), (size // 2,) * 2, (size // 2,) * 2])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size), axis=(2, 3))
        maps: Floats = np.einsum("nirckl,oikl->norc", windows, w[f"{name}.weight"], optimize=True)
        return maps + w[f"{name}.bias"][:, None, None]

    planes = np.zeros((len(x), w["stem.weight"].shape[1], int(about["rows"]), int(about["columns"])), x.dtype)
    for feature, (plane, row, column) in enumerate(cells(about["feature_cells"])):
        if row < 0:
            planes[:, plane] = x[:, feature, None, None]
        else:
            planes[:, plane, row, column] = x[:, feature]
            planes[:, -1, row, column] = 1

    trunk = relu(conv("stem", planes))
    for block in range(int(about["blocks"])):
        pooled = linear(f"block{block}.pool", trunk.mean(axis=(2, 3)))
        inner = relu(conv(f"block{block}.first", trunk) + pooled[:, :, None, None])
        trunk = relu(trunk + conv(f"block{block}.second", inner))
    summary = np.hstack([conv("narrow", trunk).reshape(len(x), -1), trunk.mean(axis=(2, 3))])
    plane, row, column = cells(about["policy_cells"]).T
    return linear("value", relu(linear("hidden", summary))), conv("policy", trunk)[:, plane, row, column]


def network(w: dict[str, Floats], about: dict[str, str], x: Floats) -> tuple[Floats, Floats]:
    value, policy = mlp(w, x) if about["architecture"] == "mlp" else resnet(w, about, x)
    return (value + patterns(w["pattern.weight"], about, x) if "pattern_rows" in about else value), policy


def mixture(w: dict[str, Floats], about: dict[str, str], x: Floats) -> tuple[Floats, Floats]:
    """Each position goes to the expert for its number of active features."""
    experts = [
        network({name.removeprefix(f"expert{expert}."): tensor for name, tensor in w.items()}, about, x)
        for expert in range(len(w["phase_bounds"]) + 1)
    ]
    own = np.searchsorted(w["phase_bounds"], x.sum(axis=1), side="right"), np.arange(len(x))
    return np.stack([value for value, _ in experts])[own], np.stack([policy for _, policy in experts])[own]


def evaluate(path: str, features: Floats) -> tuple[Floats, Floats]:
    """Returns the chances (each seat from the mover on, then the draw) and the policy outputs."""
    with safe_open(path, framework="numpy") as file:
        about = file.metadata()
        names = file.keys()
        weights = {name: file.get_tensor(name) for name in names}
    weights = {name: tensor * weights.get(f"{name}.scale", 1) for name, tensor in weights.items()}
    value, policy = (mixture if "phase_bounds" in weights else network)(weights, about, features)
    odds = np.exp(value - value.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True), policy


def move_logits(policy: Floats, moves: NDArray[np.int32]) -> Floats:
    """A move's logit is the sum of the outputs that it names."""
    logits: Floats = policy[np.arange(len(policy))[:, None, None], moves].sum(axis=2)
    return logits


if __name__ == "__main__":
    samples = np.load(sys.argv[2])
    chances, policy = evaluate(sys.argv[1], samples["features"][:1000].astype(np.float32))
    print("chances:", chances[0])
    print("logits: ", move_logits(policy, samples["moves"][:1000])[0, : samples["move_counts"][0]])
