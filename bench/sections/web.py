"""The web table on loopback: a crowd of listeners, how soon a tap reaches them all, and pages of a long campaign."""

import http.client
import json
import re
import selectors
import socket
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from harness import ROOT, Json, Report, Target, duration, figure, ratio, rollbook, table

CLIENTS, CHECKS_A_SECOND, SECONDS = 200, 50, 60
PARTY, LONG_LOG, PAGE_SAMPLES = 50, 100_000, 41
EVENT_ID = re.compile(rb"\nid: (\d+)\n")


class Table:
    """A running server with a game's sample party, and a link for each of them."""

    def __init__(self, folder: Path, pid: int, link: str, book: str) -> None:
        self.folder, self.pid, self.host, self.gm = folder, pid, urlsplit(link).netloc, urlsplit(link).path
        self.connection = http.client.HTTPConnection(self.host)
        self.post(f"{self.gm}/api/start", {"book": book, "sample": True})
        self.send(f"{self.gm}/api/seats")
        self.party: list[str] = [seat["name"] for seat in json.loads(self.answer())["seats"]]
        seats = [self.post(f"{self.gm}/api/seats", {"do": "take", "name": name}) for name in self.party]
        self.players = [f"/t/{seat['token']}" for seat in seats]

    def send(self, path: str, body: Json | None = None) -> None:
        self.connection.request("POST" if body else "GET", path, json.dumps(body).encode() if body else None)

    def answer(self) -> bytes:
        response = self.connection.getresponse()
        body = response.read()
        if response.status != http.client.OK:
            raise RuntimeError(f"the table answered {response.status}: {body!r}")
        return body

    def post(self, path: str, body: Json) -> Any:
        self.send(path, body)
        return json.loads(self.answer())

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def serving(book: str = "earthdawn") -> Iterator[Table]:
    command = rollbook("serve", "--port", "0", "--json")
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with (
        tempfile.TemporaryDirectory(dir=ROOT / "target") as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server,
    ):
        try:
            assert server.stdout
            yield Table(Path(folder), server.pid, json.loads(server.stdout.readline())["game_master"], book)
        finally:
            server.kill()


@dataclass
class Listener:
    stream: socket.socket
    received: bytearray = field(default_factory=bytearray)

    def receive(self) -> bytes:
        piece = self.stream.recv(1 << 16)
        if not piece:
            raise RuntimeError("the table closed a stream")
        self.received += piece
        return piece


def listen(served: Table, link: str) -> Listener:
    """Opens the stream that a page opens, and waits until it has caught up."""
    host, port = served.host.split(":")
    listener = Listener(socket.create_connection((host, int(port))))
    listener.stream.sendall(f"GET {link}/api/events?html HTTP/1.1\r\nHost: {served.host}\r\n\r\n".encode())
    while b"event: pulse" not in listener.received:
        listener.receive()
    return listener


def hear_entry(selector: selectors.BaseSelector) -> None:
    """Reads until every listener has had an entry."""
    waiting = set(selector.get_map())
    while waiting:
        ready = selector.select(timeout=30)
        if not ready:
            raise RuntimeError(f"{len(waiting)} listeners never heard of a check")
        waiting.difference_update([key.fd for key, _ in ready if b"event: entry" in key.data.receive()])


@contextmanager
def bare_work(folder: Path) -> Iterator[tuple[sqlite3.Connection, socket.socket, socket.socket]]:
    """A database with the campaign's own settings, and the two ends of a loopback connection."""
    with (
        closing(sqlite3.connect(folder / "bare.sqlite", isolation_level=None)) as database,
        socket.create_server(("127.0.0.1", 0)) as door,
        socket.create_connection(door.getsockname()) as near,
        door.accept()[0] as far,
    ):
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; CREATE TABLE rows (body TEXT)")
        yield database, near, far


def bare_seconds(database: sqlite3.Connection, near: socket.socket, far: socket.socket) -> float:
    start = time.perf_counter()
    near.sendall(b"tap")
    database.execute("INSERT INTO rows VALUES (?)", [far.recv(16).decode()])
    far.sendall(b"done")
    near.recv(16)
    return time.perf_counter() - start


def crowd() -> Report:
    with serving() as served, bare_work(served.folder) as bare, selectors.DefaultSelector() as selector:
        links = [served.gm, *served.players]
        listeners = [listen(served, links[place % len(links)]) for place in range(CLIENTS)]
        for listener in listeners:
            selector.register(listener.stream, selectors.EVENT_READ, listener)
        checks, taps, bares, began = CHECKS_A_SECOND * SECONDS, [], [], time.perf_counter()
        for number in range(checks):
            time.sleep(max(0, began + number / CHECKS_A_SECOND - time.perf_counter()))
            tap, start = {"words": ["check", "me", "fishing"], "tap": str(number)}, time.perf_counter()
            served.send(f"{served.players[number % len(served.party)]}/api/command", tap)
            hear_entry(selector)
            taps.append(time.perf_counter() - start)
            served.answer()
            if number % 10 == 0:
                bares.append(bare_seconds(*bare))
        rate, peak = checks / (time.perf_counter() - began), served.peak_megabytes()
        heard = [list(map(int, EVENT_ID.findall(listener.received))) for listener in listeners]
        wrong = sum(ids != list(range(ids[0], ids[0] + checks)) for ids in heard)
        for listener in listeners:
            listener.stream.close()

    tapped, floor = statistics.median(taps), statistics.median(bares)
    rows = [
        [name, duration(statistics.median(times)), duration(statistics.quantiles(times, n=100)[98])]
        for name, times in [("a bare commit and round trip", bares), (f"a tap, to the last of {CLIENTS} screens", taps)]
    ]
    load = f"{CLIENTS} clients for {SECONDS} s"
    return Report(
        [table(["work", "median", "99th percentile"], rows)],
        [
            Target(f"{load}: checks a second", str(CHECKS_A_SECOND), figure(rate), round(rate) >= CHECKS_A_SECOND),
            Target(f"{load}: streams with an entry lost, doubled or out of order", "0", str(wrong), wrong == 0),
            Target(f"{load}: the server's peak memory", "at most 100 MB", f"{figure(peak)} MB", peak <= 100),
            at_most("a tap on every screen, against a bare commit and round trip", 5, tapped / floor),
        ],
    )


def at_most(work: str, goal: int, measured: float) -> Target:
    return Target(work, f"at most {goal}×", ratio(measured), measured <= goal)


def fill(served: Table, entries: int) -> None:
    """A large party makes many entries in each commit. It pauses to keep within the limit on requests."""
    lines = [f"add Extra{number} perception=12" for number in range(PARTY - len(served.party))]
    for line in lines + ["party fishing vs 6"] * (entries // PARTY):
        served.post(f"{served.gm}/api/command", {"line": line})
        time.sleep(0.005)


def page_seconds(served: Table, link: str) -> float:
    start = time.perf_counter()
    served.send(link)
    served.answer()
    return time.perf_counter() - start


def long_log() -> Report:
    with serving() as short, serving() as long:
        fill(short, PARTY)
        fill(long, LONG_LOG)
        # The table has closed the connection that was idle meanwhile.
        short.connection.close()
        rows, targets = [], []
        for name, links in [
            ("the game master's", (short.gm, long.gm)),
            ("a player's", (short.players[0], long.players[0])),
        ]:
            pairs = [(page_seconds(short, links[0]), page_seconds(long, links[1])) for _ in range(PAGE_SAMPLES)]
            few, many = map(statistics.median, zip(*pairs, strict=True))
            rows.append([name, duration(few), duration(many)])
            targets.append(at_most(f"{name} page, slowed by {LONG_LOG:,} entries", 2, many / few))
    return Report([table(["page", f"after {PARTY} checks", f"after {LONG_LOG:,}"], rows)], targets)


def run() -> Report:
    reports = [crowd(), long_log()]
    return Report([one for each in reports for one in each.tables], [one for each in reports for one in each.targets])
