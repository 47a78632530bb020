"""Measures the levels: each against the one below it, and three ratings against Stockfish's."""

import argparse
import subprocess

from common import find_program

TOP_LEVEL = 20
# For each rating, enough nodes for the depth from which Stockfish picks its move.
ANCHORS = {1400: 2000, 1700: 5000, 2000: 20_000}
# A level ends its own search, so this holds back only full strength.
FULL_STRENGTH_NODES = 50_000
UNLIMITED = 10_000_000


def elo(engine: str, opponent: str, games: int, *flags: str) -> str:
    command = [engine, "match", engine, opponent, "--games", str(games), *flags]
    # A weak level throws away games that both sides call won.
    command.append("--no-adjudication")
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return report.split("Elo: ")[1].splitlines()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--ratings", type=int, nargs="*", default=list(ANCHORS), choices=ANCHORS)
    parser.add_argument("--levels", type=int, nargs="*", default=range(1, TOP_LEVEL + 1))
    arguments = parser.parse_args()
    engine, games = arguments.engine, arguments.games
    for rating in arguments.ratings:
        paces = [f"--tc=nodes={UNLIMITED}", f"--tc2=nodes={ANCHORS[rating]}"]
        options = ["--option=UCI_LimitStrength=true", f"--option=UCI_Elo={rating}"]
        lead = elo(engine, find_program("stockfish"), games, *paces, *options)
        print(f"UCI_Elo {rating} against Stockfish: {lead}", flush=True)
    for level in arguments.levels:
        nodes = FULL_STRENGTH_NODES if level == TOP_LEVEL else UNLIMITED
        paces = [f"--tc=nodes={nodes}", f"--tc2=nodes={UNLIMITED}"]
        options = [f"--option1=Skill Level={level}", f"--option2=Skill Level={level - 1}"]
        lead = elo(engine, engine, games, *paces, *options)
        print(f"Level {level} against {level - 1}: {lead}", flush=True)


if __name__ == "__main__":
    main()
