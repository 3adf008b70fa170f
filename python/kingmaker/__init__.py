"""Self-play reinforcement learning for board games.

>>> board = Board("connect-four")
>>> board.play(Player("shipped,sims=200").think(board).move)
>>> match("shipped,sims=200", "baseline,depth=2", game="connect-four", games=20).games
20
"""

from . import _core
from .board import Board
from .catalog import GameInfo, game_info, games, load_plugin
from .contests import evaluate, match, solve
from .errors import Error, UsageError
from .pdn import Record, parse_pdn, read_pdn, write_pdn
from .players import Evaluator, Line, Player, Thought
from .results import Arm, Evaluation, Experiment, Match, Rating, Run, Solutions
from .samples import Samples
from .selfplay import SelfPlay
from .training import experiment, train
from .vector import Step, VectorBoard

__version__: str = _core.version
__all__ = [
    "Arm",
    "Board",
    "Error",
    "Evaluation",
    "Evaluator",
    "Experiment",
    "GameInfo",
    "Line",
    "Match",
    "Player",
    "Rating",
    "Record",
    "Run",
    "Samples",
    "SelfPlay",
    "Solutions",
    "Step",
    "Thought",
    "UsageError",
    "VectorBoard",
    "evaluate",
    "experiment",
    "game_info",
    "games",
    "load_plugin",
    "match",
    "parse_pdn",
    "read_pdn",
    "solve",
    "train",
    "write_pdn",
]
