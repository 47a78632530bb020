"""Takes a copy of the source through each step that an OpenBench worker does."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import chess

from common import conclude, start

ROOT = Path(__file__).resolve().parents[2]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def train_network(engine: Path, folder: Path) -> Path:
    games, network = folder / "games.cpg", folder / "other.nnue"
    run(engine, "datagen", games, "--positions", "500", "--nodes", "100", "--seed", "1")
    run(engine, "train", games, "-o", network, "--warm-start", "--epochs", "1")
    return network


def build(folder: Path, network: Path) -> Path:
    tree = folder / "tree"
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns(".git", "target", "node_modules"))
    # Cargo goes by dates, and must not take this tree for the one that it built last time.
    (tree / "build.rs").touch()
    # To save minutes, nothing is optimised, and the dependencies are those that .ci/run has built.
    (tree / ".cargo").mkdir()
    shutil.copy(ROOT / ".ci/quick-release.toml", tree / ".cargo/config.toml")
    cargo = [f"CARGO_BUILD_BUILD_DIR={ROOT / 'target'}", "CARGO_PROFILE_RELEASE_OPT_LEVEL=0"]
    settings = ["EXE=Worker-1a2b", f"EVALFILE={network}", "FEATURES=tune"]
    run("make", "-j", "-C", tree, *settings, *cargo)
    return tree / "Worker-1a2b"


def check_network(engine: Path, network: Path) -> str | None:
    checksum = f"{zlib.crc32(network.read_bytes()[:-4]):08x}"
    return None if checksum in run(engine, "--version") else "EVALFILE was not built in"


def check_bench(engine: Path) -> str | None:
    """The search is shallow, since this build is over a hundred times slower than a worker's."""
    command: list[str | Path] = [engine, "bench", "6"]
    copies = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    ends = [copy.communicate()[0].splitlines()[-1] for copy in copies]
    is_well_formed = all(re.fullmatch(r"\d+ nodes \d+ nps", end) for end in ends)
    return None if is_well_formed and len({end.split()[0] for end in ends}) == 1 else str(ends)


def check_openings(engine: Path) -> str | None:
    lines = run(engine, f"genfens 20 seed {2**64 - 1} book None", "quit").splitlines()
    fens = {line.removeprefix("info string genfens ") for line in lines}
    are_sound = all(len(fen.split()) == 6 and chess.Board(fen).is_valid() for fen in fens)
    return None if are_sound and len(fens) == len(lines) == 20 else str(lines)


def check_parameters(engine: Path) -> str | None:
    rows = [line.split(", ") for line in run(engine, "spsa").splitlines()]
    with start(str(engine)) as player:
        for name, kind, value, least, most, step, rate in rows:
            option = player.options[name]
            is_advertised = [option.default, option.min, option.max] == [
                int(number) for number in (value, least, most)
            ]
            if not (kind == "int" and is_advertised and float(step) >= 0.5 and float(rate) > 0):
                return f"the line for {name} does not fit {option}"
            player.configure({name: most})
    return None if rows else "no parameters are listed"


def check_tuning(engine: Path, folder: Path) -> str | None:
    """A rate this high moves some parameter with any game that is not drawn."""
    source, state = folder / "parameters.rs", folder / "tuning.json"
    shutil.copy(ROOT / "src/search/parameters.rs", source)
    before = source.read_text()
    flags = ["--games", "6", "--tc", "nodes=1", "--rate", "1", "--only", "lmr_"]
    printed = [run(engine, "spsa", "--run", state, "-o", source, *flags) for _ in range(2)]
    pairs = zip(before.splitlines(), source.read_text().splitlines(), strict=True)
    changed = [new for old, new in pairs if old != new]
    is_written = changed and all(line.lstrip().startswith("lmr_") for line in changed)
    is_plotted = "lmr_growth" in (folder / "tuning.json.svg").read_text()
    return None if is_written and is_plotted and printed[0] == printed[1] else printed[0]


def check_import(tools: Path, engine: Path, folder: Path) -> str | None:
    pgn = folder / "games.pgn"
    run(tools, "match", engine, engine, "--tc", "nodes=100", "--games", "4", "--pgn", pgn)
    summary = run(tools, "data", folder / "imported.cpg", "--import", pgn)
    return None if summary.startswith("Games: 4 ") else summary


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a build with the tools and the tune feature")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tools = Path(arguments.engine).resolve()
        network = train_network(tools, folder)
        engine = build(folder, network)
        network = network.rename(folder / "moved.nnue")
        faults = [
            check_network(engine, network),
            check_bench(engine),
            check_openings(engine),
            check_parameters(engine),
            check_tuning(tools, folder),
            check_import(tools, engine, folder),
        ]
    return conclude("openbench", faults)


if __name__ == "__main__":
    sys.exit(main())
