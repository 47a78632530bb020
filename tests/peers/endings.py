"""Caponier must mate Stockfish's bare king within the fifty moves, from random won starts."""

import argparse
import random
import sys

import chess
import chess.engine

from common import Engine, conclude, is_over, start

ENDINGS = ("Q", "R", "BB", "BN")


def won_start(pieces: str, chance: random.Random) -> chess.Board:
    """White is to move, has nothing under attack or near the bare king, and so must be winning."""
    while True:
        board = chess.Board(None)
        prey, *squares = chance.sample(chess.SQUARES, len(pieces) + 2)
        for square, symbol in zip([prey, *squares], "kK" + pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        is_clear = all(chess.square_distance(prey, square) > 2 for square in squares)
        if is_clear and board.is_valid() and not board.is_game_over():
            return board


def play(ours: Engine, theirs: Engine, board: chess.Board, seconds: float) -> str | None:
    fen = board.fen()
    while not is_over(board):
        engine = ours if board.turn == chess.WHITE else theirs
        move = engine.play(board, chess.engine.Limit(time=seconds), game=fen).move
        board.push(move or chess.Move.null())
    return None if board.is_checkmate() else f"no mate from {fen}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--starts", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=0.1)
    parser.add_argument("--endings", nargs="+", default=ENDINGS)
    arguments = parser.parse_args()
    chance = random.Random(1)
    boards = [
        won_start(name, chance) for name in arguments.endings for _ in range(arguments.starts)
    ]
    with start(arguments.engine) as ours, start("stockfish") as theirs:
        faults = [play(ours, theirs, board, arguments.seconds) for board in boards]
    return conclude("endings", faults)


if __name__ == "__main__":
    sys.exit(main())
