"""Training and experiments.

Any setting is a keyword, with an underscore for its dot: network_width=128 is `--set network.width=128`.
A `progress` function stops the work by returning False. That saves it, as Ctrl-C does.
"""

import os
from collections.abc import Iterable, Mapping

from . import _arguments, _program
from ._arguments import Duration, Path, Rules, Setting
from ._program import Progress
from .catalog import plugin_paths
from .results import Arm, Experiment, Run, from_json


def train(
    config: Path | None = None,
    *,
    game: str | None = None,
    rules: Rules | None = None,
    time: Duration | None = None,
    games: int | None = None,
    out: Path | None = None,
    init: Path | None = None,
    data: Path | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **settings: Setting,
) -> Run:
    """Trains a network, or resumes or extends the run in `out`, as the command `train` does.

    `init` is a model to start from, and `data` a folder of samples to learn from in place of self-play.
    `progress` gets each row of metrics.jsonl as it is written, with seconds_left added.
    """
    _arguments.callback("progress", progress)
    words = _words(
        config,
        game,
        rules,
        out,
        settings,
        time=time,
        games=games,
        init=init,
        data=data,
        seed=seed,
        threads=threads,
        device=device,
        encoding=encoding,
    )
    return _program.run("train", words, lambda report: from_json(Run, report), progress)


def experiment(
    file: Path | None = None,
    *,
    out: Path,
    vary: Mapping[str, Iterable[Setting]] | None = None,
    game: str | None = None,
    rules: Rules | None = None,
    seeds: int | None = None,
    time: Duration | None = None,
    games: int | None = None,
    play: str | None = None,
    early_stop: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **settings: Setting,
) -> Experiment:
    """Trains several recipes with many seeds and tells which is stronger, as the command `experiment` does.

    `vary` makes an arm for each value: {"search.simulations": [32, 16]}. `time` is each run's processor time.
    `progress` gets trials_left, seconds_left, margin and resolution once a second.
    """
    _arguments.callback("progress", progress)
    flags = [] if early_stop else ["--no-early-stop"]
    if not isinstance(vary, Mapping | None):
        raise TypeError(f"vary must be a dictionary, not {type(vary).__name__}")
    for key, values in (vary or {}).items():
        listed = values if isinstance(values, str) else ",".join(_arguments.setting(key, value) for value in values)
        flags += [f"--vary={name}={text}" for name, text in _arguments.settings({key: listed}).items()]
    return _program.run(
        "experiment",
        flags
        + _words(
            file,
            game,
            rules,
            out,
            settings,
            seeds=seeds,
            time=time,
            games=games,
            play=play,
            seed=seed,
            threads=threads,
            encoding=encoding,
        ),
        lambda report: from_json(Experiment, report | {"arms": [from_json(Arm, arm) for arm in report["arms"]]}),
        progress,
    )


def _words(
    file: Path | None,
    game: str | None,
    rules: Rules | None,
    out: Path | None,
    settings: Mapping[str, Setting],
    **flags: object,
) -> list[str]:
    options = ",".join(f"{key}={value}" for key, value in _arguments.rules(rules).items())
    given = {"game": game, "rules": options, "out": out, **flags}
    texts = {name: _arguments.setting(name, value) for name, value in given.items() if value is not None}
    words = [f"--{name}={text}" for name, text in texts.items() if text]
    words += [f"--set={key}={value}" for key, value in _arguments.settings(settings).items()]
    # Where nothing names a game, the command would take the plugin's for it.
    if game or file or flags.get("init") or flags.get("data") or (out and os.path.isdir(out) and os.listdir(out)):
        words += [f"--plugin={path}" for path in plugin_paths]
    return words if file is None else [*words, "--", _arguments.setting("the config", file)]
