"""Dice, integer actions and the vectorised board."""

import collections

import numpy as np
import pig
import pytest
from conftest import BUILD

import kingmaker
from kingmaker import Board, Player, VectorBoard

BUILT_IN = kingmaker.games()
PLUGINS = [kingmaker.load_plugin(BUILD / f"tests/{name}.so") for name in ("pig", "backgammon")]


def backgammon(dice, white, black):
    digits = [
        "".join(f"{({0: 15 - sum(men.values())} | men).get(at, 0):x}" for at in range(26)) for men in (white, black)
    ]
    return Board("backgammon", f"W:{dice}:{digits[0]}:{digits[1]}")


def test_pig_is_learned_close_to_its_exact_values():
    exact = pig.solve()
    assert exact[0][0, 0, 0] == pytest.approx(0.5306, abs=1e-4)  # Neller and Presser, 2004
    player = Player(kingmaker.train(game="pig", games=30_000, probe_share=0), sims=200)
    assert pig.mean_error(player, *exact) < 0.02
    assert kingmaker.match(player, pig.perfect_player(*exact), game="pig", games=2000).score > 0.47


@pytest.mark.parametrize("game", PLUGINS)
def test_the_examples_pass_their_checks_and_their_games_are_recorded_and_reviewed(game, command):
    plugin = ["--plugin", BUILD / f"tests/{game}.so"]
    assert command("check-game", "--positions", "20000", *plugin)["failures"] == []
    played = command("match", "baseline,depth=2", "random", "--games", "20", "--pdn", "g.pdn", *plugin)
    assert played["score"] > 0.5
    assert sum(played["seat_wins"]) == 20
    assert np.mean([len(each.board.history()) for each in kingmaker.read_pdn("g.pdn")]) == played["plies"]
    review = command("analyze", "g.pdn", "--number", "1", "--player", "baseline,depth=2", *plugin)["entries"][0]
    assert (review["moves"][0]["mark"], review["moves"][0]["best"]) == ("", "")
    start = command("analyze", "--player", "baseline,depth=8", *plugin)
    assert (start["move"], start["proven"], start["by_chance"]) == (None, False, True)


def test_rolls_follow_their_probabilities_whoever_is_asked():
    board = backgammon("roll", {6: 15}, {6: 15})
    assert collections.Counter(np.round(36 * np.array(board.probabilities()))) == {1: 6, 2: 15}
    generator, player = np.random.default_rng(1), Player("greedy")

    def asked(seed):
        player.new_game(seed)
        return player.think(board).move

    for rolls in ([board.copy().roll(generator)[0] for _ in range(3000)], [asked(seed) for seed in range(3000)]):
        assert np.mean([roll[1] == roll[2] for roll in rolls]) == pytest.approx(1 / 6, abs=0.025)


def test_backgammon_uses_both_dice_if_it_can_and_else_the_higher():
    assert backgammon("65", {25: 1, 13: 2}, {6: 2}).moves() == ["bar-20"]
    assert backgammon("65", {25: 1, 13: 2}, {6: 2, 5: 2}).moves() == ["pass"]
    assert backgammon("65", {24: 1}, {12: 2}).moves() == ["24-18"]
    assert backgammon("61", {24: 1, 3: 1}, {7: 2}).moves() == ["24-23"]
    assert backgammon("62", {4: 1, 2: 1}, {6: 2}).moves() == ["4-off", "2-off", "4-2"]


def test_two_jumps_with_one_policy_output_have_actions_of_their_own():
    board = Board("checkers", "B:W6,14,15:B1")
    assert (len(board.moves()), board.mask().sum(), board.action_mask().sum()) == (2, 1, 2)
    for move, action in zip(board.moves(), board.actions(), strict=True):
        after = board.copy()
        after.act(action)
        assert after.history() == [move]
    with pytest.raises(kingmaker.Error, match="no legal move"):
        board.act(127)
    assert Board("connect-four").info.actions == 7


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_vector_of_boards_agrees_with_single_ones(game):
    vector, generator = VectorBoard(game, 3), np.random.default_rng(1)
    step, boards = vector.reset(), [Board(game) for _ in range(3)]
    for _ in range(300):
        assert (step.features == [board.features() for board in boards]).all()
        assert (step.masks == [board.action_mask() for board in boards]).all()
        assert list(step.movers) == [board.mover() for board in boards]
        actions = [generator.choice(np.flatnonzero(mask)) for mask in step.masks]
        step = vector.step(actions)
        for index, board in enumerate(boards):
            board.act(actions[index])
            assert step.done[index] == board.is_over()
            assert list(step.rewards[index]) == {None: [0, 0], 0: [1, -1], 1: [-1, 1]}[board.winner()]
            boards[index] = Board(game) if board.is_over() else board


def test_a_vector_rolls_by_its_seed_and_a_bad_action_steps_no_game():
    def fens(vector):
        return [vector.board(index).fen() for index in range(len(vector))]

    vector = VectorBoard("pig", 50, seed=3)
    before = fens(vector)
    assert before == fens(VectorBoard("pig", 50, seed=3)) != fens(VectorBoard("pig", 50, seed=4))
    assert len(set(before)) > 4
    assert all(fen.endswith("chooses") for fen in before)
    with pytest.raises(kingmaker.Error, match="action 2 is no legal move in game 49"):
        vector.step([0] * 49 + [2])
    with pytest.raises(kingmaker.UsageError, match="50 integers"):
        vector.step(np.zeros(50))
    assert fens(vector) == before


def test_the_package_imports_neither_pettingzoo_nor_gymnasium(script):
    assert script("import sys, kingmaker; print({'pettingzoo', 'gymnasium'} & set(sys.modules))") == "set()"


def test_balance_compares_rule_options_and_plots_them(command, tmp_path):
    found = command("balance", "baseline,depth=4", "--game", "kalah", "--vary", "stones=3,4", "--games", "30")
    assert [each["rules"]["stones"] for each in found["variants"]] == ["3", "4"]
    assert [row["thought"] for row in found["depths"]] == ["depth 1", "depth 2", "depth 3", "depth 4"]
    assert (sum(found["seat_wins"]) + found["draws"], len(found["first_moves"])) == (30, 6)
    assert "South wins kalah-3-stones" in (tmp_path / found["svg"]).read_text()
