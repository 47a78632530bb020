"""What the checks against outside programs share."""

import os
import random
import shutil
import sys
from collections.abc import Sequence

import chess
import chess.engine

Engine = chess.engine.SimpleEngine


def find_program(name: str) -> str:
    """Debian installs its chess engines outside the usual PATH."""
    found = shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
    if found is None:
        sys.exit(f"{name} is not installed")
    return found


def start(name: str, options: chess.engine.ConfigMapping | None = None) -> Engine:
    engine = Engine.popen_uci(find_program(name))
    engine.configure(options or {})
    return engine


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition() or board.is_fifty_moves()


def random_position(pieces: str, chance: random.Random) -> chess.Board:
    """A position that is valid and not over, with these pieces and either side to move."""
    while True:
        board = chess.Board(None)
        board.turn = chance.choice(chess.COLORS)
        for square, symbol in zip(chance.sample(chess.SQUARES, len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and not board.is_game_over():
            return board


def conclude(name: str, faults: Sequence[str | None]) -> int:
    """Prints each fault and the tally, and gives the exit status."""
    failed = [fault for fault in faults if fault]
    for fault in failed:
        print(fault)
    print(f"{name}: {len(faults) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not faults else 0
