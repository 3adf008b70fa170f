"""Self-play for a learner of your own."""

from . import _arguments, _core
from ._arguments import Path, Rules, Setting
from ._session import Resident
from .errors import UsageError
from .players import Cast, Evaluator
from .samples import Samples


class SelfPlay:
    """Makes training samples as our trainer does, from an Evaluator, a run, a model file or "shipped".

    An Evaluator is asked about `batch` positions at once, from as many games, while as many other games are searched.
    Games that are unfinished when play() returns go on in the next call, by whatever its weights are by then.
    The settings of self-play and search are keywords, as in search_simulations=32.
    """

    def __init__(
        self,
        network: Evaluator | Path,
        *,
        game: str | None = None,
        rules: Rules | None = None,
        batch: int | None = None,
        seed: int = 1,
        threads: int | None = None,
        **settings: Setting,
    ) -> None:
        if callable(network):
            raise TypeError("a function needs its game here: SelfPlay(Evaluator(function, game))")
        given = _arguments.settings(settings)
        for key in given:
            if not key.startswith(("selfplay.", "search.", "run.device", "run.precision")):
                raise UsageError(f"{key} is no setting of self-play or its search")
        given["run.seed"] = str(_arguments.seed(seed))
        if batch is not None:
            given["selfplay.games_in_flight"] = str(_arguments.whole("batch", batch, 1, 16_384))
        # One thread searches faster than Python answers.
        count = _arguments.threads(1 if threads is None and isinstance(network, Evaluator) else threads)
        self._cast = cast = Cast()
        source = cast.add(network)
        chosen = cast.request(game, rules)
        self._sampler = Resident(
            lambda queue: _core.Sampler(queue, source, cast.guests, chosen["game"], chosen["rules"], given, count)
        )
        self._calls = 0

    def play(self, games: int, *, guidance: float = 0) -> Samples:
        """The samples of the next so many games, in the order in which they began, so long ones have their share.

        `guidance` is the share of a leaf's value that comes from the game's own standing, for a game that an untrained
        network never finishes.
        """
        count = _arguments.whole("games", games, 1, 1_000_000)
        if not 0 <= guidance <= 1:
            raise UsageError(f"guidance must be from 0 to 1, not {guidance}")
        with self._sampler.borrowed() as (session, sampler):
            call = self._calls = self._calls + 1
            return session.run(lambda: Samples._of(*sampler.play(count, call, guidance)), self._cast.answerers)
