"""What the benchmarks share."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Finished:
    output: bytes
    seconds: float
    cpu_seconds: float


def run(*command):
    """Run a command, and measure its whole process. A refusal raises CalledProcessError."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        log.seek(0)
        if status:
            raise subprocess.CalledProcessError(status, command, stderr=log.read().decode())
        return Finished(output.read(), seconds, usage.ru_utime + usage.ru_stime)


def print_table(header, rows):
    print("\n|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
