"""Checks `caponier review` against other programs.

`read`: python-chess and pgn-extract must find the same moves, comments and clocks in the reviewed
games, and no errors.
`curve`: the review's chances between people must fit the results of real games.
`judge`: Stockfish must agree with the blunders that are marked, and see few others.
"""

import argparse
import io
import json
import math
import re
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


def words(node: chess.pgn.GameNode) -> list[str]:
    """What a comment says, without the evaluations that a review replaces."""
    return re.sub(r"\[%eval [^]]*]", "", node.comment).split()


def is_kept(original: chess.pgn.Game, copy: chess.pgn.Game) -> bool:
    """A review may add a sentence to a comment, and nothing else may change."""
    nodes = [[game, *game.mainline()] for game in (original, copy)]
    return (
        not copy.errors
        and list(original.mainline_moves()) == list(copy.mainline_moves())
        and all(
            a.clock() == b.clock() and words(a) == words(b)[: len(words(a))]
            for a, b in zip(*nodes, strict=True)
        )
    )


def review(engine: str, path: Path, nodes: int, *flags: str) -> str:
    command = [engine, "review", str(path), "--nodes", str(nodes), "--hash", "1", *flags]
    return subprocess.check_output(command, text=True)


def check_reading(engine: str, path: Path, nodes: int) -> str | None:
    reviewed = review(engine, path, nodes)
    extract = subprocess.run(
        [find_program("pgn-extract"), "-s", "--quiet"],
        input=reviewed,
        capture_output=True,
        text=True,
    )
    originals = list(games(path.read_text("utf-8-sig")))
    copies = [list(games(text)) for text in (reviewed, extract.stdout)]
    is_same = not extract.stderr.strip() and all(
        len(copy) == len(originals) and all(map(is_kept, originals, copy)) for copy in copies
    )
    return None if is_same else f"{path} reads differently once reviewed: {extract.stderr}"


def expectation(centipawns: float, three_in_four: float) -> float:
    return float(1 / (1 + 3 ** (-centipawns / three_in_four)))


def check_curve(engine: str, path: Path, nodes: int) -> str | None:
    """Finds the lead that scores three points in four, by the likelihood of the games' results."""
    points = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
    reviews = map(json.loads, review(engine, path, nodes, "--json").splitlines())
    # A game that the clock decided says little about its positions.
    finished = [
        game
        for game, pgn in zip(reviews, games(path.read_text("utf-8-sig")), strict=True)
        if game["result"] and pgn.headers.get("Termination") != "Time forfeit"
    ]
    samples = [
        (move["score"], points[game["result"]])
        for game in finished
        for move in game["moves"]
        if move["score"]["cp"] is not None and abs(move["score"]["cp"]) < 2000
    ]

    def surprise(three_in_four: int) -> float:
        chances = ((expectation(score["cp"], three_in_four), won) for score, won in samples)
        return -sum(won * math.log(p) + (1 - won) * math.log(1 - p) for p, won in chances)

    fitted = min(range(100, 600, 5), key=surprise)
    worst = max(abs(s["expectation"] - expectation(s["cp"], fitted)) for s, _ in samples)
    print(f"{fitted} centipawns score three in four, in {len(finished)} games; off by {worst:.3f}")
    return None if worst < 0.02 else "the review's curve no longer fits"


def loss(judge: Engine, board: chess.Board, move: chess.Move, depth: int) -> float:
    limit = chess.engine.Limit(depth=depth)
    best = judge.analyse(board, limit)
    played = best if best["pv"][0] == move else judge.analyse(board, limit, root_moves=[move])
    scores = [info["score"].relative.score(mate_score=10_000) for info in (best, played)]
    had, kept = (expectation(score, 270) for score in scores)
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
    parser.add_argument("check", choices=["read", "curve", "judge"])
    parser.add_argument("engine")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--depth", type=int, default=14)
    parser.add_argument("--nodes", type=int, default=2000)
    arguments = parser.parse_args()
    if arguments.check != "judge":
        check = check_reading if arguments.check == "read" else check_curve
        faults = [check(arguments.engine, path, arguments.nodes) for path in arguments.files]
    else:
        faults = [
            f for p in arguments.files for f in check_marks(arguments.engine, p, arguments.depth)
        ]
    return conclude("reviews", faults)


if __name__ == "__main__":
    sys.exit(main())
