"""Plays whole games, and analyses, through python-chess's XBoard client."""

import argparse
import sys

import chess
import chess.engine

from common import Engine, conclude, find_program, is_over

CLOCK = chess.engine.Limit(white_clock=0.3, black_clock=0.3, white_inc=0, black_inc=0)
PERIOD = chess.engine.Limit(white_clock=0.2, black_clock=0.2, remaining_moves=20)


def play(
    engines: list[Engine], board: chess.Board, limit: chess.engine.Limit, ponder: bool
) -> str | None:
    """python-chess raises on an illegal move and on any error line."""
    game = object()
    while not is_over(board):
        engine = engines[board.turn]
        played = engine.play(board, limit, game=game, ponder=ponder, info=chess.engine.INFO_ALL)
        if played.move is None or played.info.get("pv", [None])[0] != played.move:
            return f"no move with its thinking at {board.fen()}"
        board.push(played.move)
    return None


def analyse(engine: Engine) -> str | None:
    board = chess.Board("r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - 0 1")
    best = engine.analyse(board, chess.engine.Limit(depth=6))
    only = chess.Move.from_uci("g1f1")
    other = engine.analyse(board, chess.engine.Limit(depth=6), root_moves=[only])
    is_right = best["score"].relative == chess.engine.Mate(2) and other["pv"][0] == only
    return None if is_right else f"analysis gave {best} and {other}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    program = find_program(parser.parse_args().engine)
    black_first = chess.Board("r3k2r/ppp2ppp/8/8/8/8/PPP2PPP/4K2R b Kkq - 0 20")
    with Engine.popen_xboard(program) as black, Engine.popen_xboard(program) as white:
        games = [
            (chess.Board(), CLOCK, False),
            (chess.Board(), PERIOD, True),
            (chess.Board.from_chess960_pos(700), chess.engine.Limit(depth=6), False),
            (black_first, chess.engine.Limit(time=0.01), False),
            (chess.Board(), chess.engine.Limit(nodes=3000), False),
        ]
        return conclude(
            "xboard", [*(play([black, white], *game) for game in games), analyse(white)]
        )


if __name__ == "__main__":
    sys.exit(main())
