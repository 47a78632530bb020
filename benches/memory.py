"""Shows that reading and reviewing games take no more memory for many games than for few."""

import argparse
import itertools
import os
import re
import subprocess
import tempfile
from pathlib import Path

REVIEW = "review games.pgn --nodes 1 --threads 1 -o out.pgn --html out.html"
READ = "book build games.pgn -o out.bin --plies 1"


def peak_megabytes(engine: Path, command: str, folder: Path) -> float:
    process = subprocess.Popen([engine, *command.split()], cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path)
    parser.add_argument("games", type=Path, help="a PGN file, which is repeated as needed")
    arguments = parser.parse_args()
    games = re.split(r"(?=\[Event )", arguments.games.read_text("utf-8-sig"))[1:]
    for command, count in [(READ, 2000), (READ, 50_000), (REVIEW, 200), (REVIEW, 2000)]:
        with tempfile.TemporaryDirectory() as name:
            with Path(name, "games.pgn").open("w", encoding="utf-8") as file:
                file.writelines(itertools.islice(itertools.cycle(games), count))
            peak = peak_megabytes(arguments.engine.resolve(), command, Path(name))
        print(f"{command.split()[0]} on {count} games: {peak:.1f} MB")


if __name__ == "__main__":
    main()
