"""Builds Caponier and its peers, and prints the ratios of docs/performance.md.

The two sides of a ratio take turns, so that a machine's drift falls on both. It needs Stockfish,
two idle cores and 5 GB of memory.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NATIVE = "-C target-cpu=native"
MOVE_MILLISECONDS = 150
PERFT_CASES = {
    "start": (6, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
    "Kiwipete": (5, "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"),
    "position 3": (7, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"),
    "position 6": (5, "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10"),
}

# Does some work once, and returns its nodes a second.
Trial = Callable[[], float]
Ask = Callable[[str, str], str]


def build(binary: str, folder: str, rustflags: str, *flags: str) -> str:
    target = ROOT / folder
    command = ["cargo", "build", "--locked", "--release", "--target-dir", str(target), *flags]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "RUSTFLAGS": rustflags}, check=True)
    return str(target / "release" / binary)


def compare(name: str, pairs: Sequence[tuple[Trial, Trial]], rounds: int) -> None:
    """Prints the geometric means over `pairs`, with two standard errors of the ratio."""
    mean = statistics.geometric_mean
    speeds = [[(first(), second()) for first, second in pairs] for _ in range(rounds)]
    ratios = [mean(first / second for first, second in one) for one in speeds]
    ours, theirs = (mean(pair[side] for one in speeds for pair in one) / 1e6 for side in (0, 1))
    error = 2 * statistics.stdev(ratios) / rounds**0.5
    print(f"{name:<44}{ours:>9.2f}{theirs:>9.2f}{mean(ratios):>8.2f} ± {error:.2f}", flush=True)


def last_number(pattern: str, text: str) -> int:
    return int(re.findall(pattern, text)[-1])


def perft(counts: dict[tuple[int, str], str], case: tuple[int, str], *command: str) -> float:
    """Every program must reach the count that the first one did."""
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    if counts.setdefault(case, done.stdout) != done.stdout:
        sys.exit(f"the programs count differently in {case}")
    return last_number(r"(\d+) nodes a second", done.stderr)


def compare_perft(ours: str, cozy: str, rounds: int) -> None:
    counts: dict[tuple[int, str], str] = {}

    def our_trial(depth: int, fen: str, *flags: str) -> Trial:
        command = [ours, "perft", str(depth), "--fen", fen, "--hash", "0", *flags]
        return partial(perft, counts, (depth, fen), *command)

    def against_cozy(depth: int, fen: str, *flags: str) -> tuple[Trial, Trial]:
        theirs = partial(perft, counts, (depth, fen), cozy, str(depth), fen, *flags)
        return our_trial(depth, fen, *flags), theirs

    cases = PERFT_CASES.values()
    for name, case in PERFT_CASES.items():
        compare(f"Perft, {name} / cozy-chess", [against_cozy(*case)], rounds)
    compare("Perft, all four / cozy-chess", [against_cozy(*case) for case in cases], rounds)
    shorter = [against_cozy(depth - 1, fen, "--no-bulk") for depth, fen in cases]
    compare("Perft, every move made / cozy-chess", shorter, rounds)
    depth, fen = PERFT_CASES["start"]
    threads = our_trial(depth + 1, fen, "--threads", "2"), our_trial(depth + 1, fen)
    compare("Perft, two threads / one", [threads], rounds)


@contextmanager
def running(program: str, **options: int) -> Iterator[Ask]:
    """Gives a function that sends text and returns the replies up to one that starts as given."""
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:

        def ask(text: str, last: str) -> str:
            assert engine.stdout is not None
            print(text, file=engine.stdin, flush=True)
            heard = ""
            for line in engine.stdout:
                heard += line
                if line.startswith(last):
                    return heard
            sys.exit(f"{program} ended without saying {last}")

        ask("uci", "uciok")
        settings = [f"setoption name {name} value {value}\n" for name, value in options.items()]
        ask("".join(settings) + "ucinewgame\nisready", "readyok")
        yield ask


def search(ask: Ask, fen: str, limit: str = f"movetime {MOVE_MILLISECONDS}") -> float:
    started = time.perf_counter()
    replies = ask(f"position fen {fen}\ngo {limit}", "bestmove")
    return last_number(r" nodes (\d+)", replies) / (time.perf_counter() - started)


def fresh_search(ask: Ask, fen: str) -> float:
    ask("ucinewgame\nisready", "readyok")
    return search(ask, fen)


def first_move(program: str, fen: str, megabytes: int) -> float:
    with running(program, Hash=megabytes) as ask:
        return search(ask, fen, "nodes 20000")


def compare_search(ours: str, others: dict[str, str], fens: Sequence[str], rounds: int) -> None:
    def versus(name: str, first: Ask, second: Ask) -> None:
        trials = [(partial(fresh_search, first, f), partial(fresh_search, second, f)) for f in fens]
        compare(name, trials, rounds)

    with running(ours) as plain:
        for name, program in others.items():
            with running(program) as other:
                versus(f"Search / {name}", plain, other)
        with running(ours, Threads=2) as threaded:
            versus("Search, two threads / one", threaded, plain)
        with running(ours, Hash=4096) as large:
            versus("Search, Hash 4096 / Hash 16", large, plain)
    firsts = partial(first_move, ours, fens[0], 4096), partial(first_move, ours, fens[0], 16)
    compare("First 20,000 nodes, Hash 4096 / Hash 16", [firsts], rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path, help="an EPD file of positions to search")
    parser.add_argument("--rounds", type=int, default=5, choices=range(2, 100), metavar="N")
    parser.add_argument("--also", nargs="+", default=[], help="more UCI engines to compare with")
    arguments = parser.parse_args()
    lines = arguments.positions.read_text(encoding="utf-8-sig").splitlines()
    fens = [" ".join(line.split()[:4]) + " 0 1" for line in lines if line.count("/") >= 7]
    stockfish = shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not fens or stockfish is None:
        sys.exit("stockfish is not installed" if fens else "the file holds no positions")

    ours = build("caponier", "target", "")
    native = build("caponier", "target/native", NATIVE, "--no-default-features")
    peer = ["--manifest-path", "benches/cozy/Cargo.toml", "--features", "pext", "--examples"]
    cozy = build("examples/perft", "target/native", NATIVE, *peer)
    print(f"{'millions of nodes a second':<44}{'first':>9}{'second':>9}{'ratio':>8}")
    compare_perft(ours, cozy, 2 * arguments.rounds)
    others = {"Stockfish": stockfish, "native build": native}
    compare_search(ours, others | {name: name for name in arguments.also}, fens, arguments.rounds)


if __name__ == "__main__":
    main()
