"""Checks that `perft --against` finds the faults planted in a small engine: this script."""

import argparse
import shlex
import subprocess
import sys

import chess

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
# For each fault: where to count from, how deep, and what the report must say.
CASES = {
    "none": (KIWIPETE, 2, ["agrees on every count"]),
    "no-en-passant": (KIWIPETE, 3, ["Missing moves: b4a3", "moves a2a4"]),
    "castles-through-check": (
        "4k3/8/8/8/8/8/1r6/4K2R b K - 0 1",
        3,
        ["Extra moves: e1g1", "5r2/4K2R w K"],
    ),
    "keeps-castling-rights": (
        "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
        5,
        ["Extra moves: e1g1", "how it makes the moves"],
    ),
}


def moves_of(board: chess.Board, fault: str) -> list[chess.Move]:
    moves = [
        move
        for move in board.legal_moves
        if not (fault == "no-en-passant" and board.is_en_passant(move))
    ]
    has_path = board.turn == chess.WHITE and not (board.occupied & (chess.BB_F1 | chess.BB_G1))
    is_in_place = (
        board.king(chess.WHITE) == chess.E1 and board.piece_type_at(chess.H1) == chess.ROOK
    )
    is_safe = not any(board.is_attacked_by(chess.BLACK, square) for square in (chess.E1, chess.G1))
    is_allowed = {
        "castles-through-check": board.has_kingside_castling_rights(chess.WHITE),
        "keeps-castling-rights": board.root().has_kingside_castling_rights(chess.WHITE),
    }.get(fault, False)
    castling = chess.Move(chess.E1, chess.G1)
    return (
        [*moves, castling]
        if has_path and is_in_place and is_safe and is_allowed and castling not in moves
        else moves
    )


def count(board: chess.Board, move: chess.Move, depth: int, fault: str) -> int:
    if depth == 1:
        return 1
    board.push(move)
    total = sum(count(board, reply, depth - 1, fault) for reply in moves_of(board, fault))
    board.pop()
    return total


def serve(fault: str) -> None:
    board = chess.Board()
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Planted\nuciok")
            case ["isready"]:
                print("readyok")
            case ["position", "fen", *words]:
                board = chess.Board(" ".join(words[:6]))
                for text in words[7:]:
                    board.push(chess.Move.from_uci(text))
            case ["go", "perft", depth]:
                counts = {
                    move.uci(): count(board, move, int(depth), fault)
                    for move in moves_of(board, fault)
                }
                print(
                    *(f"{move}: {nodes}" for move, nodes in counts.items()),
                    sum(counts.values()),
                    sep="\n",
                )
        sys.stdout.flush()


def check(engine: str, fault: str) -> bool:
    fen, depth, expected = CASES[fault]
    planted = shlex.join([sys.executable, __file__, "--serve", fault])
    run = subprocess.run(
        [engine, "perft", str(depth), fen, "--against", planted], capture_output=True, text=True
    )
    is_right = all(text in run.stdout for text in expected) and run.returncode == (fault != "none")
    print(f"{fault}: {'found as planted' if is_right else run.stdout + run.stderr}")
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?")
    parser.add_argument("--serve", choices=CASES, help="be the engine with this fault")
    arguments = parser.parse_args()
    if arguments.serve:
        serve(arguments.serve)
        return 0
    return sum(not check(arguments.engine, fault) for fault in CASES)


if __name__ == "__main__":
    sys.exit(main())
