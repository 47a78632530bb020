"""Checks the built-in endings against Gaviota's tables, and play with Syzygy against Stockfish."""

import argparse
import random
import sys
from collections.abc import Iterator

import chess
import chess.engine
import chess.gaviota
import chess.syzygy

from common import Engine, conclude, is_over, random_position, start

FOUR_MEN = ("QKkr", "QKkq", "RKkb", "RKkn", "RKkp", "PKkp", "BNKk", "BBKk", "PPKk", "BPKk", "QKkp")


def check_distances(name: str, folder: str, positions: int) -> Iterator[str | None]:
    """At depth 1, the score must be the true distance and the move must keep to it."""
    chance = random.Random(1)
    with start(name) as engine, chess.gaviota.open_tablebase(folder) as tables:
        for _ in range(positions):
            board = random_position("Kk" + chance.choice("QRPqrp"), chance)
            fen, plies = board.fen(), tables.probe_dtm(board)
            info = engine.analyse(board, chess.engine.Limit(depth=1))
            moves = (plies + 1) // 2 if plies > 0 else plies // 2
            wanted = chess.engine.Mate(moves) if plies else chess.engine.Cp(0)
            board.push(info["pv"][0])
            is_best = abs(tables.probe_dtm(board)) == max(abs(plies) - 1, 0)
            is_whole = not plies or len(info["pv"]) == abs(plies)
            yield None if info["score"].relative == wanted and is_best and is_whole else fen


def play_out(
    board: chess.Board, ours: Engine, theirs: Engine, tables: chess.syzygy.Tablebase
) -> str | None:
    us, fen, result = board.turn, board.fen(), tables.probe_wdl(board)
    while not is_over(board):
        is_ours = board.turn == us
        limit = chess.engine.Limit(nodes=2000 if is_ours else 10_000)
        board.push((ours if is_ours else theirs).play(board, limit).move or chess.Move.null())
        if is_ours and -tables.probe_wdl(board) < result:
            return f"a result was given away from {fen}"
    return None if result < 2 or board.is_checkmate() else f"no win from {fen}"


def check_play(name: str, folder: str, wins: int) -> Iterator[str | None]:
    """Plays won endings, and a quarter as many drawn ones. Both sides have the tables."""
    chance, options = random.Random(2), {"SyzygyPath": folder}
    with (
        start(name, options) as ours,
        start("stockfish", options) as theirs,
        chess.syzygy.open_tablebase(folder) as tables,
    ):
        for wanted in [2] * wins + [0] * (wins // 4):
            pieces = chance.choice(FOUR_MEN)
            while tables.probe_wdl(board := random_position(pieces, chance)) != wanted:
                pass
            # Half of the wins start with almost no moves to spare.
            if wanted and chance.random() < 0.5:
                board.halfmove_clock = 98 - tables.probe_dtz(board)
            yield play_out(board, ours, theirs, tables)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("syzygy", help="a folder with the tables for up to four pieces")
    parser.add_argument("--gaviota", default="/usr/share/gaviotatb/gtb4")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--wins", type=int, default=100)
    arguments = parser.parse_args()
    faults = [*check_distances(arguments.engine, arguments.gaviota, arguments.positions)]
    faults += check_play(arguments.engine, arguments.syzygy, arguments.wins)
    return conclude("tables", faults)


if __name__ == "__main__":
    sys.exit(main())
