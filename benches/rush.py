"""A class that hands in to `fairmark serve` all at once, from clients on loopback."""

from __future__ import annotations

import csv
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from statistics import quantiles

from graders import FAIRMARK, timed

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PATIENCE = 1800


@dataclass
class Student:
    host: str
    bearer: str
    cookie: str
    file: Path

    @staticmethod
    def sign_in(link: str, file: Path) -> Student:
        host, _, secret = link.removeprefix("http://").split("/")
        bearer = json.load(ask(host, "/api/sign-in", FORM, f"link={secret}".encode()))["secret"]
        cookie = ask(host, f"/sign-in/{secret}", FORM, b"").headers["Set-Cookie"].split(";")[0]
        return Student(host, bearer, cookie, file)

    def hand_in(self) -> float:
        """Gives the seconds until the receipt."""
        part = f'--B\r\nContent-Disposition: form-data; name="files"; filename="{self.file.name}"\r\n\r\n'
        body = part.encode() + self.file.read_bytes() + b"\r\n--B--\r\n"
        headers = {"Authorization": f"Bearer {self.bearer}", "Content-Type": "multipart/form-data; boundary=B"}
        start = time.perf_counter()
        assert json.load(ask(self.host, "/api/assignments/sum/attempts", headers, body))["line"]["receipt"]
        return time.perf_counter() - start

    def look(self, path: str = "/assignments/sum") -> float:
        """Gives the seconds until the page."""
        start = time.perf_counter()
        assert b"</html>" in ask(self.host, path, {"Cookie": self.cookie}).read()
        return time.perf_counter() - start


def ask(host: str, path: str, headers: dict[str, str], body: bytes | None = None) -> HTTPResponse:
    connection = HTTPConnection(host, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, {"Connection": "close", **headers})
    response = connection.getresponse()
    assert response.status < 400, response.read()
    return response


@dataclass
class Latencies:
    receipts: list[float]
    pages: list[float]


@dataclass
class Rush:
    idle: Latencies
    busy: Latencies
    seconds_to_hand_in: float
    seconds_to_grade: float
    peak: int


def slow_end(seconds: list[float]) -> float:
    """The 95th percentile."""
    return quantiles(seconds, n=20)[-1]


class Log:
    """Counts the attempts that the server has graded in full."""

    def __init__(self, path: Path) -> None:
        self.file, self.text = open(path), ""  # noqa: SIM115
        self.start = time.perf_counter()

    def graded(self) -> int:
        assert time.perf_counter() - self.start < PATIENCE
        self.text += self.file.read()
        return self.text.count("done with its hidden checks")


def measure_idle(students: list[Student], log: Log) -> Latencies:
    idle = Latencies([], [])
    for done, student in enumerate(students, 1):
        idle.receipts.append(student.hand_in())
        while log.graded() < done:
            time.sleep(0.05)
        idle.pages.append(student.look())
        time.sleep(0.05)
    return idle


def rush(cwd: Path, files: dict[str, Path], early: int, per_second: int) -> Rush:
    """The first `early` students hand in one by one to an idle server, and then all the others at that rate."""
    with open(cwd / "log", "w") as errors:
        serve = [str(FAIRMARK), "serve", ".", "--listen", "127.0.0.1:0", "--cache-dir", "served"]
        server = subprocess.Popen(serve, cwd=cwd, stdout=subprocess.PIPE, stderr=errors, text=True)
    try:
        assert server.stdout and "Serving" in server.stdout.readline()
        staff = Student.sign_in(server.stdout.readline().split()[-1], Path())
        links = csv.DictReader(timed([FAIRMARK, "invite", ".", "--all"], cwd).stdout.splitlines())
        students, log = [Student.sign_in(row["link"], files[row["id"]]) for row in links], Log(cwd / "log")
        idle, busy = measure_idle(students[:early], log), Latencies([], [])

        start = time.perf_counter()
        with ThreadPoolExecutor(64) as clients:
            receipts, pages = [], []
            for index, student in enumerate(students[early:]):
                time.sleep(max(0, start + index / per_second - time.perf_counter()))
                receipts.append(clients.submit(student.hand_in))
                if index % 10 == 0:
                    pages.append(clients.submit(students[index // 2].look))
        busy.receipts, busy.pages = [it.result() for it in receipts], [it.result() for it in pages]
        seconds_to_hand_in = time.perf_counter() - start

        while log.graded() < len(students):
            busy.pages.append(students[len(busy.pages) % len(students)].look())
            time.sleep(0.1)
        seconds_to_grade = time.perf_counter() - start

        for page in ("", "/similar", "/marking"):
            staff.look(f"/staff/assignments/sum{page}")
        status = Path(f"/proc/{server.pid}/status").read_text()
        peak = int(status.split("VmHWM:")[1].split()[0]) * 1024
        return Rush(idle, busy, seconds_to_hand_in, seconds_to_grade, peak)
    finally:
        server.terminate()
        server.wait()
