import json
import os
import pathlib
import subprocess
import sys

import numpy as np
import pytest
from weights import forward_pass

import kingmaker

SOURCE = pathlib.Path(__file__).parents[2]
BUILD = pathlib.Path(os.environ["KINGMAKER_BUILD"])


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KINGMAKER_CACHE", str(BUILD / "test-cache"))


@pytest.fixture
def command():
    def run(*words):
        done = subprocess.run([BUILD / "kingmaker", *words, "--json"], capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


@pytest.fixture
def script():
    """Runs code in an interpreter of its own, and returns what it prints."""

    def run(code):
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture
def even():
    """A Connect Four network that knows nothing, and notes the size of each batch."""

    def flat(features):
        evaluator.sizes.append(len(features))
        return np.full((len(features), 3), 1 / 3), np.zeros((len(features), evaluator.info.policy_outputs))

    evaluator = kingmaker.Evaluator(flat, "connect-four")
    evaluator.sizes = []
    return evaluator


@pytest.fixture(scope="session")
def shipped_in_numpy():
    shipped = forward_pass(SOURCE / "models/connect-four.safetensors")
    return kingmaker.Evaluator(shipped, "connect-four")
