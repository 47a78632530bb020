"""What the checks against outside programs share."""

import os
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


def conclude(name: str, faults: Sequence[str | None]) -> int:
    """Prints each fault and the tally, and gives the exit status."""
    failed = [fault for fault in faults if fault]
    for fault in failed:
        print(fault)
    print(f"{name}: {len(faults) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not faults else 0
