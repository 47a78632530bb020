"""Plays a gauntlet, and checks its table against what python-chess reads in its PGN."""

import argparse
import math
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import chess.pgn

from common import conclude

OPPONENTS = {
    "Classical": "option.Use NNUE=false",
    "Level12": "option.Skill Level=12",
    "Twin": "option.Hash=1",
}
ROW = re.compile(
    r"^ +\d+  (\S+) +(\d+) +(\d+) +(\d+) +(\d+) +([\d.]+) +[\d.]+% +\d+  (\S+)", re.MULTILINE
)


def results_in(path: Path) -> dict[str, Counter[float]]:
    """How often each player scored 0, 0.5 and 1."""
    results: dict[str, Counter[float]] = defaultdict(Counter)
    with path.open(encoding="utf-8") as games:
        while game := chess.pgn.read_game(games):
            outcome, result = game.end().board().outcome(claim_draw=True), game.headers["Result"]
            if (
                game.errors
                or game.headers["Termination"] == "normal"
                and (not outcome or outcome.result() != result)
            ):
                sys.exit(f"round {game.headers['Round']} is not what its tags say")
            white = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}[result]
            results[game.headers["White"]][white] += 1
            results[game.headers["Black"]][1 - white] += 1
    return results


def judge(row: tuple[str, ...], scores: Counter[float]) -> str | None:
    points, games = scores[1] + scores[0.5] / 2, scores.total()
    expected = [games, scores[1], scores[0.5], scores[0], points]
    if [float(cell) for cell in row[1:6]] != expected:
        return f"{row} should have {expected}"
    if (
        0 < points < games
        and abs(float(row[6].rstrip(",")) + 400 * math.log10(games / points - 1)) > 0.06
    ):
        return f"{row} has the wrong Elo"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=6, help="against each of three opponents")
    arguments = parser.parse_args()
    field = [shlex.join([arguments.engine, "name=Hero"])]
    field += [
        shlex.join([arguments.engine, f"name={name}", option]) for name, option in OPPONENTS.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        pgn = Path(folder, "games.pgn")
        flags = [
            "--gauntlet",
            "--tc",
            "depth=4",
            "--games",
            str(arguments.games),
            "--pgn",
            str(pgn),
        ]
        table = subprocess.check_output([arguments.engine, "match", *field, *flags], text=True)
        results, rows = results_in(pgn), ROW.findall(table)
    print(table)
    is_whole = (
        len(rows) == len(field) and results["Hero"].total() == len(OPPONENTS) * arguments.games
    )
    return conclude(
        "tournament",
        [judge(row, results[row[0]]) for row in rows] + [None if is_whole else "games are missing"],
    )


if __name__ == "__main__":
    sys.exit(main())
