"""Counts the mates that an engine finds in a file of problems with `bm #N`, and checks each claim.

A claim must have the right sign, be no shorter than the known best, and come with a line of exactly
its length that ends in mate.
"""

import argparse
import re
import sys
from pathlib import Path

import chess
import chess.engine

from common import conclude, start


def judge(board: chess.Board, known: int, claimed: int, line: list[chess.Move]) -> str | None:
    end = board.copy()
    for move in line:
        end.push(move)
    if claimed * known <= 0 or abs(claimed) < abs(known):
        return f"false mate {claimed} at {board.fen()}"
    if not end.is_checkmate() or len(line) != (2 * claimed - 1 if claimed > 0 else -2 * claimed):
        return f"wrong line for mate {claimed} at {board.fen()}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("problems", type=Path)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--classical", action="store_true", help="play without the network")
    arguments = parser.parse_args()
    problems = re.findall(r"^(.*) bm #(-?\d+)", arguments.problems.read_text(), re.MULTILINE)
    faults: list[str | None] = []
    found = 0
    with start(arguments.engine, {"Use NNUE": False} if arguments.classical else {}) as engine:
        for fen, known in problems:
            board, mate = chess.Board(fen), None
            limit = chess.engine.Limit(nodes=arguments.nodes)
            with engine.analysis(board, limit, game=fen) as analysis:
                for info in analysis:
                    if "score" not in info or "lowerbound" in info or "upperbound" in info:
                        continue
                    mate = info["score"].relative.mate()
                    if mate is not None:
                        faults.append(judge(board, int(known), mate, info.get("pv", [])))
            found += mate is not None
    print(f"found a mate in {found} of {len(problems)} problems")
    return conclude("claims", faults)


if __name__ == "__main__":
    sys.exit(main())
