"""Checks every count of a player's opening tree against what python-chess finds."""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import chess
import chess.pgn

from common import conclude

# By colour, position, and the move made there, which is empty for the position itself.
Counts = dict[tuple[str, str, str], Counter[str]]
KINDS = ["games", "wins", "draws", "losses"]


def count(path: Path, player: str) -> Counts:
    counts: Counts = defaultdict(Counter)
    with path.open(encoding="utf-8") as games:
        while game := chess.pgn.read_game(games):
            color = next(
                (side for side in ("White", "Black") if game.headers[side] == player), None
            )
            if not color or "FEN" in game.headers:
                continue
            win, loss = ("1-0", "0-1") if color == "White" else ("0-1", "1-0")
            kind = {win: "wins", loss: "losses", "1/2-1/2": "draws"}.get(game.headers["Result"], "")
            board, seen = game.board(), set()
            for move in game.mainline_moves():
                position = board.epd()
                seen |= {(position, ""), (position, move.uci())}
                board.push(move)
            for position, uci in seen | {(board.epd(), "")}:
                counts[color, position, uci].update(["games", kind])
    return counts


def judge(found: dict[str, Any], expected: Counter[str], place: str) -> str | None:
    is_right = all(found[kind] == expected[kind] for kind in KINDS)
    return None if is_right else f"{place}: {found} should have {expected}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path)
    parser.add_argument("player")
    arguments = parser.parse_args()
    flags = [
        "--player",
        arguments.player,
        "--min-games",
        "1",
        "--plies",
        "20",
        "--no-verdicts",
        "--json",
    ]
    printed = subprocess.check_output(
        [arguments.engine, "openings", arguments.games, *flags], text=True
    )
    counts, faults = count(arguments.games, arguments.player), []
    moves_at = Counter((color, position) for color, position, uci in counts if uci)
    for survey in map(json.loads, printed.splitlines()):
        for fork in survey["positions"]:
            key = survey["color"], chess.Board(fork["fen"]).epd()
            faults.append(judge(fork, counts[*key, ""], fork["line"]))
            faults += [
                judge(move, counts[*key, move["uci"]], fork["line"]) for move in fork["moves"]
            ]
            if len(fork["moves"]) != moves_at[key]:
                faults.append(f"{fork['line']}: a move is missing")
    return conclude("openings", faults)


if __name__ == "__main__":
    sys.exit(main())
