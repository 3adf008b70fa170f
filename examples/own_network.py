"""Trains a PyTorch network of your own on Connect Four with Kingmaker's self-play, and rates it.

Usage: ./run python examples/own_network.py [SECONDS]

That installs PyTorch if it is missing. With a Python of your own, `pip install torch` first.
"""

import sys
import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import kingmaker

GAME = kingmaker.game_info("connect-four")
BATCH = 512
REUSE = 4  # how often a position is learned from, on average
WINDOW = 300_000


class Network(nn.Module):
    def __init__(self, width: int = 256) -> None:
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(GAME.features, width), nn.ReLU(), nn.Linear(width, width // 2), nn.ReLU())
        self.value = nn.Linear(width // 2, GAME.outcomes)
        self.policy = nn.Linear(width // 2, GAME.policy_outputs)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(features)
        return self.value(hidden), self.policy(hidden)


def loss_on(network: Network, samples: kingmaker.Samples) -> Tensor:
    value, policy = network(torch.from_numpy(samples.features).float())
    # In this game a move's logit is a single policy output.
    logits = policy.gather(1, torch.from_numpy(samples.moves[:, :, 0]).long())
    logits = logits.masked_fill(~torch.from_numpy(samples.legal()), -1e9)
    value_loss = nn.functional.cross_entropy(value, torch.from_numpy(samples.value))
    return value_loss + nn.functional.cross_entropy(logits, torch.from_numpy(samples.policy))


def main(seconds: float) -> None:
    torch.manual_seed(1)
    torch.set_num_threads(1)  # the other core searches
    random = np.random.default_rng(1)
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)

    def my_network(features: NDArray[np.float32]) -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            value, policy = network(torch.from_numpy(features))
            return value.softmax(1), policy

    evaluator = kingmaker.Evaluator(my_network, GAME.name)
    selfplay = kingmaker.SelfPlay(evaluator, batch=256)
    window = selfplay.play(games=500)
    start = time.monotonic()
    while (done := (time.monotonic() - start) / seconds) < 1:
        fresh = selfplay.play(games=500)
        window = kingmaker.Samples.join([window, fresh])[-WINDOW:]
        optimiser.param_groups[0]["lr"] = 0.004 * (1 - done)
        for _ in range(REUSE * len(fresh) // BATCH):
            loss = loss_on(network, window[random.integers(len(window), size=BATCH)])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
        print(f"\r{done:4.0%} done, loss {loss.item():.3f}", end="", flush=True)

    result = kingmaker.match(kingmaker.Player(evaluator, sims=200), "rollout,sims=800", games=200)
    print(f"\nAgainst rollout,sims=800: +{result.wins} ={result.draws} -{result.losses}, {result.score:.1%}")
    ladder = kingmaker.evaluate(evaluator, margin=80)
    rating = ladder.ratings[0]
    print(f"Elo {rating.elo:.0f} ({rating.elo_low:.0f} to {rating.elo_high:.0f}), where {ladder.anchor} has 1500")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 300)
