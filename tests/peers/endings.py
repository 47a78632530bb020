"""Caponier must mate Stockfish within the fifty moves, from random won starts.

An ending is White's pieces, and in small letters any of Black's, as in `--endings Qr`.
"""

import argparse
import random
import sys

import chess
import chess.engine

from common import Engine, conclude, is_over, start

ENDINGS = ("Q", "R", "BB", "BN")


def won_start(pieces: str, chance: random.Random) -> chess.Board:
    """White is to move, nothing is attacked, and no piece of White's is near the other king."""
    while True:
        board = chess.Board(None)
        prey, *squares = chance.sample(chess.SQUARES, len(pieces) + 2)
        for square, symbol in zip([prey, *squares], "kK" + pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        ours = chess.SquareSet(board.occupied_co[chess.WHITE])
        is_clear = all(chess.square_distance(prey, square) > 2 for square in ours)
        is_calm = not any(
            board.is_attacked_by(not piece.color, at) for at, piece in board.piece_map().items()
        )
        if is_clear and is_calm and board.is_valid() and not board.is_game_over():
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
    parser.add_argument("--level", type=int, default=20)
    arguments = parser.parse_args()
    chance = random.Random(1)
    boards = [
        won_start(name, chance) for name in arguments.endings for _ in range(arguments.starts)
    ]
    with start(arguments.engine) as ours, start("stockfish") as theirs:
        ours.configure({"Skill Level": arguments.level})
        faults = [play(ours, theirs, board, arguments.seconds) for board in boards]
    return conclude("endings", faults)


if __name__ == "__main__":
    sys.exit(main())
