"""Games against Toga II at 1+0.02, refereed by python-chess.

Caponier must make no illegal move, never crash and never lose on time. One game in four is played
with pondering, and one in four with two threads.
"""

import argparse
import random
import sys
import time

import chess
import chess.engine

from common import Engine, conclude, is_over, start

BASE, INCREMENT = 1.0, 0.02


def play(ours: Engine, theirs: Engine, number: int) -> str | None:
    color, ponder = number // 4 % 2 == 0, number % 4 == 1
    ours.configure({"Threads": 2 if number % 4 == 2 else 1})
    board, clocks, chance = chess.Board(), [BASE, BASE], random.Random(number)
    for _ in range(2):
        board.push(chance.choice(list(board.legal_moves)))
    while not is_over(board):
        is_ours = board.turn == color
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=INCREMENT,
            black_inc=INCREMENT,
        )
        began = time.monotonic()
        # python-chess raises on an illegal move, on an illegal ponder move and on a crash.
        engine = ours if is_ours else theirs
        move = engine.play(board, limit, game=number, ponder=ponder and is_ours).move
        clocks[board.turn] -= time.monotonic() - began
        if is_ours and (move is None or clocks[board.turn] < 0):
            return f"game {number}: no move in time at {board.fen()}"
        if move is None:
            break
        clocks[board.turn] = max(clocks[board.turn], 0) + INCREMENT
        board.push(move)
    ours.ping()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=100)
    arguments = parser.parse_args()
    with start(arguments.engine) as ours, start("toga2", {"OwnBook": False}) as theirs:
        return conclude("games", [play(ours, theirs, number) for number in range(arguments.games)])


if __name__ == "__main__":
    sys.exit(main())
