import pathlib
import pickle
import random
import re

import numpy as np
import pytest

import kingmaker
from kingmaker import Board, Evaluator, Player


def games_in(path):
    return sorted((int(record.tags["Round"]), record.board.history()) for record in kingmaker.read_pdn(path))


def first_move(board):
    return board.moves()[0]


def test_a_player_gives_lines_chances_and_priors():
    thought = Player("shipped,nodes=3000").think(Board("connect-four", "112237"), lines=3)
    assert thought.move == thought.lines[0].move == "4"
    assert thought.chances[0] > 0.99
    assert len({line.move for line in thought.lines}) == 3
    assert list(thought.priors) == list("1234567")
    assert sum(thought.priors.values()) == pytest.approx(1, abs=1e-3)


def test_a_position_keeps_its_counts_and_a_thought_names_its_tables():
    board = Board(fen="W:WK6,K31:BK7:H79")
    assert Board(fen=board.saved_fen()).saved_fen() == "W:WK6,K31:BK7:H79"
    thought = Player("shipped,depth=2").think(board)
    assert (thought.proven, thought.chances[2], thought.table_pieces) == (True, 1, 4)
    assert (thought.verdict, thought.certainty) == ("draw", 1)


def test_chances_are_counted_from_the_mover():
    assert Player("shipped", sims=50).think(Board("connect-four", "172736")).chances[0] > 0.99
    assert Player("shipped", sims=50).think(Board("connect-four", "7172637")).chances[0] > 0.99


def test_one_player_serves_any_game_and_survives_a_pickle():
    player = pickle.loads(pickle.dumps(Player("baseline", depth=3)))
    for board in map(Board, ["kalah", "italian", "kalah"]):
        thought = player.think(board)
        assert (thought.move in board.moves(), thought.depth, thought.priors) == (True, 3, {})


def test_an_outside_engine_lasts_from_move_to_move():
    program = pathlib.Path(kingmaker.__file__).parent / "bin/kingmaker"
    player, board = Player(f"hub,cmd='{program}' hub baseline,depth=2"), Board()
    for _ in range(4):
        board.play(player.think(board).move)
    assert len(board.history()) == 4


def test_a_match_gives_the_games_of_the_command(command):
    players = ["shipped,sims=30", "rollout,sims=30"]
    theirs = command("match", *players, "--game=kalah", "--games=20", "--seed=5", "--pdn=theirs.pdn")
    ours = kingmaker.match(*players, game="kalah", games=20, seed=5, pdn="ours.pdn")
    assert games_in("ours.pdn") == games_in("theirs.pdn")
    assert len(games_in("ours.pdn")) == 20
    assert (ours.score, ours.elo_low, ours.pairs) == (theirs["score"], theirs["elo_low"], theirs["pairs"])


def test_a_function_is_a_player():
    result = kingmaker.match(first_move, "baseline,depth=4", game="connect-four", games=10, pdn="games.pdn")
    assert (result.losses, result.players[0]["name"]) == (10, "<first_move>")
    assert Player(first_move).think(Board("kalah")).move == "S1"
    with pytest.raises(kingmaker.Error, match=r"<lambda>, in .*'99' is not a legal move"):
        kingmaker.match(lambda board: "99", "random", game="kalah")


def test_the_same_weights_choose_the_same_moves(shipped_in_numpy):
    choices, boards = random.Random(1), []
    while len(boards) < 200:
        board = Board("connect-four")
        for _ in range(choices.randrange(20)):
            if board.moves():
                board.play(choices.choice(board.moves()))
        boards += [board] if board.moves() else []
    ours, theirs = Player(shipped_in_numpy, sims=30), Player("shipped,sims=30,evaluator=torch,batch=1")
    assert sum(ours.think(board).move == theirs.think(board).move for board in boards) >= 198


def test_a_match_fills_batches_from_many_games_and_plays_the_same_ones(even):
    kingmaker.match(Player(even, sims=20, at_once=1), "rollout,sims=20", games=32, pdn="alone.pdn")
    alone, even.sizes = even.sizes, []
    kingmaker.match(Player(even, sims=20), "rollout,sims=20", games=32, pdn="together.pdn")
    assert games_in("together.pdn") == games_in("alone.pdn")
    assert (max(alone), max(even.sizes), sum(even.sizes)) == (1, 16, sum(alone))


def test_two_evaluators_are_kept_apart(even, shipped_in_numpy):
    assert kingmaker.match(Player(shipped_in_numpy, sims=20), Player(even, sims=20), games=40).score > 0.75


def test_an_evaluator_is_rated_like_its_model(shipped_in_numpy):
    report = kingmaker.evaluate(shipped_in_numpy, first_move, margin=400)
    network, function = report.ratings[:2]
    assert (report.best, network.name, function.name) == ("<forward>", "<forward>", "<first_move>")
    assert function.elo < 1500 < network.elo
    assert not list(pathlib.Path().iterdir())


def test_problems_are_solved_by_any_player(even):
    pathlib.Path("problems.tsv").write_text("moves\tbest\n112233\t4\n776655\t4\n121212\t1\n")
    assert kingmaker.solve("problems.tsv", Player(even, sims=100)).errors == 0
    report = kingmaker.solve("problems.tsv", first_move, game="connect-four")
    assert (report.positions, [miss["line"] for miss in report.missed]) == (3, [2, 3])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda chances, logits: chances, "must return two arrays"),
        (lambda chances, logits: (logits, chances), "the chances of <bad> have the shape (1, 7), not (1, 3)"),
        (lambda chances, logits: (chances * 2, logits), "the chances of <bad>: row 0 sums to 2, not 1"),
        (lambda chances, logits: (chances, logits + np.nan), "the logits of <bad>: row 0 has nan"),
        (lambda chances, logits: (chances, logits.astype(str)), "the logits of <bad> are no array of numbers"),
    ],
)
def test_a_bad_answer_is_refused_by_name(even, answer, cause):
    def bad(features):
        return answer(*even.function(features))

    with pytest.raises(kingmaker.UsageError, match=re.escape(cause)):
        Player(Evaluator(bad, "connect-four"), sims=5).think(Board("connect-four"))


def test_an_evaluator_plays_only_its_own_game(even):
    with pytest.raises(kingmaker.UsageError, match="<flat> is for connect-four, not kalah"):
        kingmaker.match(even, "random", game="kalah")
