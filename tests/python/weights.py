import json
import pathlib

import numpy as np


def forward_pass(path, library=np):
    """A model file's network by the formulas of docs/formats.md, in NumPy or PyTorch."""
    data = pathlib.Path(path).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    w = {
        name: library.asarray(
            np.frombuffer(data[start:][slice(*entry["data_offsets"])], np.float32).reshape(entry["shape"]).copy()
        )
        for name, entry in json.loads(data[8:start]).items()
        if name != "__metadata__"
    }
    width = len(w["hidden.weight"])

    def forward(features):
        both = (library.asarray(features) @ w["input.weight"] + w["input.bias"]).clip(0, 1)
        first = both[:, :width] * both[:, width:]
        second = (first @ w["hidden.weight"] + w["hidden.bias"]).clip(0)
        third = second + (second @ w["residual.weight"] + w["residual.bias"]).clip(0)
        odds = library.exp(third @ w["value.weight"].T + w["value.bias"])
        return odds / odds.sum(1)[:, None], first @ w["policy.weight"].T + w["policy.bias"]

    return forward
