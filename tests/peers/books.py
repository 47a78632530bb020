"""Checks Polyglot books against python-chess, both ways, and the soundness of the repertoire."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import chess.polyglot

from common import conclude, start

REPERTOIRE = Path(__file__).parents[2] / "book/repertoire.pgn"
# A line that ends further from equality than this, in centipawns, counts as clearly lost.
CLEARLY_LOST = 150


def repertoire() -> Iterator[chess.pgn.Game]:
    with REPERTOIRE.open() as source:
        while game := chess.pgn.read_game(source):
            yield game


def check_reading(engine: str, book: str, positions: int) -> Iterator[str | None]:
    """Walks through a book at random, and compares moves and weights at each step."""
    chance, board, seen = random.Random(1), chess.Board(), set[str]()
    with chess.polyglot.open_reader(book) as reader:
        while len(seen) < positions:
            entries = list(reader.find_all(board, minimum_weight=0))
            if board.epd() not in seen:
                seen.add(board.epd())
                moves = [move.uci() for move in board.move_stack]
                command = [engine, "book", "probe", book, "--moves", *moves]
                rows = [
                    row.split() for row in subprocess.check_output(command, text=True).split("\n")
                ]
                ours = sorted(
                    (row[1], int(row[2])) for row in rows if row and row[-1].endswith("%")
                )
                theirs = sorted((entry.move.uci(), entry.weight) for entry in entries)
                yield None if ours == theirs else f"{moves}: {ours} against {theirs}"
            if entries and board.ply() < 40:
                board.push(chance.choice(entries).move)
            else:
                board.reset()


def check_building(engine: str) -> Iterator[str | None]:
    """An unfinished game gives each of its moves a weight of one."""
    expected: Counter[tuple[int, chess.Move]] = Counter()
    boards = {}
    for game in repertoire():
        board = game.board()
        for move in game.mainline_moves():
            boards[chess.polyglot.zobrist_hash(board)] = board.copy()
            expected[chess.polyglot.zobrist_hash(board), move] += 1
            board.push(move)
    with tempfile.TemporaryDirectory() as folder:
        book = f"{folder}/built.bin"
        subprocess.check_call([engine, "book", "build", str(REPERTOIRE), "-o", book])
        with chess.polyglot.open_reader(book) as reader:
            found = {(k, e.move): e.weight for k, b in boards.items() for e in reader.find_all(b)}
    yield None if found == expected else "python-chess reads other weights from our book"


def check_soundness(name: str, nodes: int) -> Iterator[str | None]:
    with start(name) as engine:
        for game in repertoire():
            score = engine.analyse(game.end().board(), chess.engine.Limit(nodes=nodes))["score"]
            is_sound = abs(score.white().score(mate_score=10_000)) <= CLEARLY_LOST
            yield None if is_sound else f"{game.mainline_moves()} ends at {score.white()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--book", default="/usr/share/games/gnuchess/book.bin")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--soundness-nodes", type=int, default=0, help="0 skips that check")
    arguments = parser.parse_args()
    faults = [*check_reading(arguments.engine, arguments.book, arguments.positions)]
    faults += check_building(arguments.engine)
    if arguments.soundness_nodes:
        faults += check_soundness(arguments.engine, arguments.soundness_nodes)
    return conclude("books", faults)


if __name__ == "__main__":
    sys.exit(main())
