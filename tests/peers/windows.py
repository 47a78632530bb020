"""The Windows build plays under Wine, with a book and tablebases in folders named as on Windows."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import chess
import chess.engine

from common import Engine, conclude, is_over

QUEEN_AGAINST_ROOK = "8/8/8/3rk3/8/8/8/KQ6 w - - 0 1"


def windows_path(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


def play_out(engine: Engine, board: chess.Board) -> list[chess.engine.InfoDict]:
    """Plays both sides. python-chess raises on an illegal move and on a crash."""
    limit, reports = chess.engine.Limit(time=0.05), []
    while not is_over(board):
        result = engine.play(board, limit, info=chess.engine.INFO_ALL)
        board.push(result.move or chess.Move.null())
        reports.append(result.info)
    return reports


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("engine", "book", "syzygy"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="échecs et mat ") as name,
        Engine.popen_uci(["wine", arguments.engine], timeout=60) as engine,
    ):
        folder = Path(name)
        shutil.copy(arguments.book, folder / "my book.bin")
        shutil.copytree(arguments.syzygy, folder / "tables")
        engine.configure(
            {
                "OwnBook": True,
                "BookFile": windows_path(folder / "my book.bin"),
                "SyzygyPath": f"{windows_path(folder)};{windows_path(folder / 'tables')}",
                "Threads": 2,
            }
        )
        game, ending = chess.Board(), chess.Board(QUEEN_AGAINST_ROOK)
        reports, ending_reports = play_out(engine, game), play_out(engine, ending)
    print(f"A game of {game.ply()} plies, and a won ending of {ending.ply()}")
    return conclude(
        "windows",
        [
            None if reports[0].get("string") == "Book move" else "the book was not used",
            None if ending_reports[0].get("tbhits") else "the tables were not used",
            None if ending.is_checkmate() else "the queen did not beat the rook",
        ],
    )


if __name__ == "__main__":
    sys.exit(main())
