"""Checks `caponier review` against other programs.

`read`: python-chess and pgn-extract must find the same moves in the reviewed games, and no errors.
`judge`: Stockfish must agree with the blunders that are marked, and see few others.
"""

import argparse
import io
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn

from common import Engine, conclude, find_program, start

# The shares of a point that, by Stockfish's scores, make a serious mistake and a blunder.
SERIOUS, BLUNDER = 0.12, 0.2
MARKS = {chess.pgn.NAG_DUBIOUS_MOVE, chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}


def games(text: str) -> Iterator[chess.pgn.Game]:
    source = io.StringIO(text)
    while game := chess.pgn.read_game(source):
        yield game


def check_reading(engine: str, path: Path) -> str | None:
    reviewed = subprocess.check_output([engine, "review", path, "--nodes", "2000"], text=True)
    extract = subprocess.run(
        [find_program("pgn-extract"), "-s"], input=reviewed, capture_output=True, text=True
    )
    texts = (path.read_text("utf-8-sig"), reviewed, extract.stdout)
    readings = [[(list(g.mainline_moves()), g.errors) for g in games(text)] for text in texts]
    is_same = readings[0] == readings[1] == readings[2] and not extract.stderr.strip()
    return None if is_same else f"{path} reads differently once reviewed: {extract.stderr}"


def loss(judge: Engine, board: chess.Board, move: chess.Move, depth: int) -> float:
    limit = chess.engine.Limit(depth=depth)
    best = judge.analyse(board, limit)
    played = best if best["pv"][0] == move else judge.analyse(board, limit, root_moves=[move])
    scores = [info["score"].relative.score(mate_score=10_000) for info in (best, played)]
    had, kept = (1 / (1 + 3 ** (-score / 270)) for score in scores)
    return float(had - kept)


def check_marks(engine: str, path: Path, depth: int) -> list[str | None]:
    confirmed, caught = list[bool](), list[bool]()
    with start("stockfish") as judge:
        for game in games(subprocess.check_output([engine, "review", path], text=True)):
            for node in game.mainline():
                lost = loss(judge, node.parent.board(), node.move, depth)
                if chess.pgn.NAG_BLUNDER in node.nags:
                    confirmed.append(lost >= SERIOUS)
                if lost >= BLUNDER:
                    caught.append(bool(node.nags & MARKS))
    print(f"{sum(confirmed)} of {len(confirmed)} marked blunders are serious mistakes")
    print(f"{sum(caught)} of Stockfish's {len(caught)} blunders are marked")
    return [None if sum(c) >= 0.9 * len(c) > 0 else "under 90%" for c in (confirmed, caught)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["read", "judge"])
    parser.add_argument("engine")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--depth", type=int, default=14)
    arguments = parser.parse_args()
    if arguments.check == "read":
        faults = [check_reading(arguments.engine, path) for path in arguments.files]
    else:
        faults = [
            f for p in arguments.files for f in check_marks(arguments.engine, p, arguments.depth)
        ]
    return conclude("reviews", faults)


if __name__ == "__main__":
    sys.exit(main())
