"""Checks `caponier review` against other programs.

`read`: python-chess and pgn-extract must find the same moves, comments and clocks in the reviewed
games, and no errors.
`curve`: the review's chances between people must fit the results of real games.
`judge`: Stockfish must agree with the blunders that are marked, and see few others.
`claims`: Stockfish must bear out what the reasons say of material and mate.
`openings`: games without their opening tags must get the ECO code that they had.
"""

import argparse
import io
import json
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

from common import Engine, conclude, find_program, start

# The shares of a point that, by Stockfish's scores, make a serious mistake and a blunder.
SERIOUS, BLUNDER = 0.12, 0.2
MARKS = {chess.pgn.NAG_DUBIOUS_MOVE, chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}
VALUES = dict(zip(chess.PIECE_TYPES, [100, 300, 300, 500, 900, 0], strict=True))
CLAIM_PLIES = 12
MATE_NODES = 500_000

Moves = list[chess.Move]


def games(text: str) -> Iterator[chess.pgn.Game]:
    source = io.StringIO(text)
    while game := chess.pgn.read_game(source):
        yield game


def words(node: chess.pgn.GameNode) -> list[str]:
    return " ".join(node.comments).split()


def is_kept(original: chess.pgn.Game, copy: chess.pgn.Game) -> bool:
    """A review may add a sentence to a comment, and nothing else may change."""
    nodes = [[game, *game.mainline()] for game in (original, copy)]
    return (
        not copy.errors
        and list(original.mainline_moves()) == list(copy.mainline_moves())
        and all(
            a.clock() == b.clock() and a.nags <= b.nags and words(a) == words(b)[: len(words(a))]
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


def balance(board: chess.Board, color: chess.Color) -> int:
    pieces = board.piece_map().values()
    return sum(VALUES[piece.piece_type] * (1 if piece.color == color else -1) for piece in pieces)


def most_gained(board: chess.Board, line: Moves, color: chess.Color) -> int:
    """The side's greatest gain along a line, at a point where the other has had its answer."""
    board, before, gains = board.copy(), balance(board, color), [0]
    for index, move in enumerate(line):
        board.push(move)
        if board.turn == color or index == len(line) - 1:
            gains.append(balance(board, color) - before)
    return max(gains)


def whole_line(judge: Engine, board: chess.Board, line: Moves, depth: int) -> Moves:
    """Stockfish often prints only the start of its line."""
    board, whole = board.copy(), list[chess.Move]()
    while line and len(whole) < CLAIM_PLIES:
        whole += line
        for move in line:
            board.push(move)
        line = judge.analyse(board, chess.engine.Limit(depth=depth)).get("pv", [])
    return whole[:CLAIM_PLIES]


def mates(judge: Engine, board: chess.Board, first: str) -> bool:
    """Whether the side to move does so with that move. A long mate is seen from further on."""
    board, winner = board.copy(), board.turn
    board.push_uci(first)
    if board.is_checkmate():
        return True
    for _ in range(CLAIM_PLIES):
        info = judge.analyse(board, chess.engine.Limit(nodes=MATE_NODES))
        if info["score"].is_mate() or board.is_game_over():
            return (info["score"].pov(winner).mate() or 0) > 0
        board.push(info["pv"][0])
    return False


def is_true(judge: Engine, move: dict[str, Any], depth: int) -> bool:
    """Material counts as won if Stockfish's own line wins it, or mates, and its score agrees."""
    board, limit = chess.Board(move["fen"]), chess.engine.Limit(depth=depth)
    if move["reason_code"] == "allows_mate":
        board.push_uci(move["uci"])
        return mates(judge, board, move["refutation"]["uci"][0])
    if move["reason_code"] == "misses_mate":
        return mates(judge, board, move["better"]["uci"][0])
    best = judge.analyse(board, limit)
    played = judge.analyse(board, limit, root_moves=[board.parse_uci(move["uci"])])
    had, kept = (info["score"].relative for info in (best, played))
    info, winner = (
        (played, not board.turn) if "loses" in move["reason_code"] else (best, board.turn)
    )
    line = whole_line(judge, board, info["pv"], depth)
    is_won = most_gained(board, line, winner) >= min(move["material"], 200) - 50
    fall = had.score(mate_score=10_000) - kept.score(mate_score=10_000)
    return (is_won or info["score"].is_mate()) and fall >= min(move["material"], 300) / 2


def check_claims(engine: str, path: Path, depth: int) -> list[str | None]:
    printed = subprocess.check_output([engine, "review", path, "--json"], text=True)
    moves = [m for line in printed.splitlines() for m in json.loads(line)["moves"] if m["mark"]]
    claims = [m for m in moves if m["material"] or m["reason_code"].endswith("_mate")]
    with start("stockfish") as judge:
        false = [move for move in claims if not is_true(judge, move, depth)]
    for move in false:
        print(f"{move['fen']}: {move['san']} {move['reason']}")
    serious = [move["reason_code"] for move in moves if move["mark"] != "?!"]
    print(f"{len(serious)} mistakes and blunders: {Counter(serious).most_common()}")
    print(f"{len(false)} of {len(claims)} claims of material or mate are not borne out")
    return [None if len(false) < 0.05 * len(claims) else "5% or more are false"]


def check_openings(engine: str, path: Path, nodes: int) -> str | None:
    text = path.read_text("utf-8-sig")
    with tempfile.TemporaryDirectory() as folder:
        stripped = Path(folder, "games.pgn")
        stripped.write_text(re.sub(r"\[(ECO|Opening) .*\n", "", text), "utf-8")
        reviews = map(json.loads, review(engine, stripped, nodes, "--json").splitlines())
    same = [a["eco"] == b.headers["ECO"] for a, b in zip(reviews, games(text), strict=True)]
    print(f"{sum(same)} of {len(same)} games get their ECO code")
    return None if sum(same) >= 0.9 * len(same) else "under 90%"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    by_nodes = {"read": check_reading, "curve": check_curve, "openings": check_openings}
    by_stockfish = {"judge": check_marks, "claims": check_claims}
    parser.add_argument("check", choices=[*by_nodes, *by_stockfish])
    parser.add_argument("engine")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--depth", type=int, default=15)
    parser.add_argument("--nodes", type=int, default=2000)
    arguments = parser.parse_args()
    faults: list[str | None] = []
    for path in arguments.files:
        if arguments.check in by_nodes:
            faults.append(by_nodes[arguments.check](arguments.engine, path, arguments.nodes))
        else:
            faults += by_stockfish[arguments.check](arguments.engine, path, arguments.depth)
    return conclude("reviews", faults)


if __name__ == "__main__":
    sys.exit(main())
