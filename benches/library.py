"""Times the board's requests in a large library, and shows the server's memory as that grows.

The library is one player's games, imported again and again under other dates. Linux only.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

AFTER_E4_E5 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"


class Server:
    def __init__(self, engine: str, library: str) -> None:
        command = [engine, "play", "--no-open", "--port", "0", "--library", library]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address, self.token = self.process.stdout.readline().split()[-1].split("?token=")

    def post(self, route: str, body: object) -> Any:  # noqa: ANN401
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"content-type": "application/json", "authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(f"{self.address}api/{route}", data, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def milliseconds(self, route: str, body: object) -> float:
        started = time.perf_counter()
        self.post(route, body)
        return 1000 * (time.perf_counter() - started)

    def megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) // 1024


def fill(server: Server, games: str, wanted: int) -> None:
    total, started = 0, time.perf_counter()
    for year in range(1900, 2100):
        dated = re.sub(r'\[Date "\d+', f'[Date "{year}', games)
        total += server.post("library/import", dated.encode())["added"]
        if year % 5 == 4 or total >= wanted:
            seconds = time.perf_counter() - started
            print(f"{total} games after {seconds:.0f} s: {server.megabytes()} MB")
        if total >= wanted:
            return


def time_requests(server: Server, player: str) -> None:
    tree = {"student": player, "side": "White"}
    requests = {
        "the list": ("library/list", {"count": 100}),
        "the list by date": ("library/list", {"count": 100, "byDate": True}),
        "the players": ("library/people", None),
        "a search by words": ("library/list", {"count": 100, "words": "sicilian blitz"}),
        "a search by name and date": (
            "library/list",
            {"count": 100, "name": player, "from": "1910-01-01"},
        ),
        "a search by position": ("library/list", {"count": 100, "fen": AFTER_E4_E5}),
        "the tree's root": ("openings/step", tree),
        "a step in the tree": ("openings/step", {**tree, "moves": ["e2e4", "e7e5"]}),
        "the costliest lines": ("openings/survey", tree),
    }
    for name, request in requests.items():
        times = [server.milliseconds(*request) for _ in range(20)]
        print(
            f"{name}: median {statistics.median(times):.0f} ms, slowest of 20 {max(times):.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path)
    parser.add_argument("player")
    parser.add_argument("--size", type=int, default=50_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as library:
        for is_restart in (False, True):
            server = Server(arguments.engine, library)
            try:
                if is_restart:
                    wait = server.milliseconds("library/list", {})
                    print(f"the first list after a start: {wait:.0f} ms")
                else:
                    fill(server, arguments.games.read_text(encoding="utf-8"), arguments.size)
                    time_requests(server, arguments.player)
            finally:
                server.process.kill()
                server.process.wait()


if __name__ == "__main__":
    main()
