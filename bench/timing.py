"""What the benchmarks share."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Finished:
    output: bytes
    seconds: float
    cpu_seconds: float


def run(*command: object) -> Finished:
    """Run a command, and measure its whole process. A refusal raises CalledProcessError."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = status  # Popen would otherwise take the process to be still running.
        if status != 0:
            log.seek(0)
            raise subprocess.CalledProcessError(status, words, stderr=log.read().decode())
        output.seek(0)
        return Finished(output=output.read(), seconds=seconds, cpu_seconds=usage.ru_utime + usage.ru_stime)


def format_cell(cell: object) -> str:
    return f"{cell:.3g}" if isinstance(cell, float) else str(cell)


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a table in Markdown, each row as soon as it is known."""
    print()
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(format_cell, row)), "|", flush=True)
