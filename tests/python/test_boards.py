import copy
import os
import pathlib
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import kingmaker
from kingmaker import Board

BUILT_IN = kingmaker.games()


def played(game, plies, seed=1, **more):
    board, choices = Board(game, **more), random.Random(seed)
    while board.moves() and len(board.history()) < plies:
        board.play(choices.choice(board.moves()))
    return board


def perft(board, depth):
    leaves = 0
    for move in board.moves():
        board.play(move)
        leaves += perft(board, depth - 1) if depth > 1 else 1
        assert board.undo() == move
    return leaves


@pytest.mark.parametrize(("game", "leaves"), [("checkers", 1469), ("international", 4265), ("connect-four", 2401)])
def test_playing_and_undoing_counts_the_published_leaves(game, leaves):
    assert perft(Board(game), 4) == leaves


@pytest.mark.parametrize("game", BUILT_IN)
@pytest.mark.parametrize("twin_of", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))])
def test_a_twin_has_the_history_and_a_life_of_its_own(game, twin_of):
    board = played(game, 6)
    twin = twin_of(board)
    assert (twin, twin.history()) == (board, board.history())
    for _ in range(6):
        twin.undo()
    assert twin == Board(game) != board


def test_a_pickle_keeps_the_variant_and_the_count_of_repetitions():
    assert pickle.loads(pickle.dumps(Board("kalah", rules={"stones": 5}))).info.rules["stones"] == "5"
    board = Board("checkers", "B:WK32:BK1")
    for move in ["1-5", "32-28", "5-1", "28-32", "1-5", "32-28", "5-1"]:
        board.play(move)
    board = pickle.loads(pickle.dumps(board))
    board.play("28-32")
    assert (board.result(), board.moves(), board.winner(), board.mask().any()) == ("1/2-1/2", [], None, False)
    with pytest.raises(kingmaker.Error, match="the game is over"):
        board.play("1-5")


def test_features_and_masks_follow_the_rules():
    board = Board("connect-four")
    for move in "444444":
        board.play(move)
    assert board.moves() == list("123567")
    assert (board.features().sum(), board.features().shape) == (6, (board.info.features,))
    assert list(np.flatnonzero(board.mask())) == [0, 1, 2, 4, 5, 6]
    assert Board("chinese-checkers").move_outputs().shape == (14, 2)


@pytest.mark.parametrize(("game", "discs"), [("checkers", 24), ("russian", 24), ("international", 40), ("kalah", 12)])
def test_a_notebook_gets_a_picture_of_every_piece(game, discs):
    picture = ElementTree.fromstring(Board(game)._repr_html_())
    assert len(picture.findall(".//{*}circle")) == discs


def test_bad_input_names_its_cause():
    with pytest.raises(kingmaker.Error, match="'9-18' is not a legal move; the legal moves are"):
        Board().play("9-18")
    with pytest.raises(kingmaker.Error, match="no move to take back"):
        Board().undo()
    with pytest.raises(ValueError, match="unknown game 'chess'"):
        Board("chess")
    with pytest.raises(TypeError, match="move must be a string, not int"):
        Board().play(0)


def test_a_plugin_is_a_game_like_any_other():
    assert kingmaker.load_plugin(pathlib.Path(os.environ["KINGMAKER_BUILD"], "tests/reversi.so")) == "reversi"
    board = played("reversi", 3)
    assert pickle.loads(pickle.dumps(board)) == board
    assert board._repr_html_().count("<circle") == 7
    assert perft(Board("reversi"), 4) == 244
    run = kingmaker.train(game="reversi", games=8, out="run", probe_share=0)
    assert kingmaker.Player(run, sims=20).think(board).move in board.moves()
    with pytest.raises(kingmaker.Error, match="is not a plugin"):
        kingmaker.load_plugin(__file__)
    assert kingmaker.train(games=4, probe_share=0).folder == "runs/checkers"


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_game_survives_pdn(game):
    board = played(game, 40)
    (record,) = kingmaker.parse_pdn(board.pdn(Event='The "Open" \\ Zürich'))
    assert (record.board, record.board.history(), record.result) == (board, board.history(), board.result())
    assert record.tags["Event"] == 'The "Open" \\ Zürich'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_its_comments_and_what_it_held(encoding):
    path = pathlib.Path("games.pdn")
    path.write_bytes('[Event "Café"]\r\n1. 11-15 {best} (1. 9-13) 23-19 1-0\r\n'.encode(encoding))
    before = path.read_bytes()
    kingmaker.write_pdn(path, kingmaker.read_pdn(path))
    kingmaker.write_pdn(path, [played("kalah", 3)])
    first, second, third = kingmaker.read_pdn(path)
    assert path.read_bytes().startswith(before)
    assert (first.tags["Event"], first.result, first.board.history()) == ("Café", "1-0", ["11-15", "23-19"])
    assert "{best}" in second.pdn
    assert "9-13" in second.pdn
    assert third.board == played("kalah", 3)


def test_an_illegal_game_is_refused_or_skipped_by_its_number():
    text = '[Event "a"]\n1. 11-15 11-16 *\n\n[Event "b"]\n1. 11-15 *\n'
    with pytest.raises(kingmaker.Error, match="game 1, line 2"):
        kingmaker.parse_pdn(text)
    with pytest.warns(UserWarning, match="game 1, line 2"):
        assert [record.tags["Event"] for record in kingmaker.parse_pdn(text, skip_bad=True)] == ["b"]


def test_a_record_in_another_notation_gives_a_board_in_the_usual_one():
    (record,) = kingmaker.parse_pdn('[GameType "23,W,8,8,A0,0"]\n1. c3-d4 *')
    assert pickle.loads(pickle.dumps(record.board)).history() == ["11-15"]
