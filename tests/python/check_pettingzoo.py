"""PettingZoo's own tests, on every built-in game and on the plugins that are named."""

import sys
from functools import partial

from pettingzoo.test import api_test, render_test, seed_test

import kingmaker
from kingmaker.pettingzoo import env

for plugin in sys.argv[1:]:
    kingmaker.load_plugin(plugin)
variants = [(game, None) for game in kingmaker.games()] + [("chinese-checkers", "players=3")]
for game, rules in variants:
    make = partial(env, game, rules)
    api_test(make(), num_cycles=1000)
    seed_test(make, num_cycles=500)
    render_test(lambda render_mode, make=make: make(render_mode=render_mode))
    print(f"{game}: passed", file=sys.stderr)
