"""Finds each seeded fault with `zvfuzz run`, and measures the first finding that it saves."""

import json
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ZVFUZZ = Path(__file__).resolve().parents[2] / "build/bin/zvfuzz"
REPLAYS = 20
SECONDS_TO_FIND = 240


@dataclass
class Row:
    signature: str
    statements: int
    shrinking_seconds: float
    guilty_is_first: bool
    reproduced: int


def zvfuzz(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ZVFUZZ, *arguments], capture_output=True, text=True, check=False)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_finding(fault: str, work: Path) -> dict[str, str] | None:
    options = f"--no-seeds --seed 1 --jobs 1 --time {SECONDS_TO_FIND} --json".split()
    with subprocess.Popen([ZVFUZZ, "run", "--fault", fault, "--work", work, *options],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not any(work.glob("faults/*/findings/*")):
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        findings = json.loads(run.communicate()[0])["findings"]
    return findings[0] if findings else None


def measure(fault: str, finding: dict[str, str], work: Path) -> Row:
    before = cpu_seconds()
    zvfuzz("min", "--fault", fault, finding["original"])
    shrinking_seconds = cpu_seconds() - before

    # A line for the opening tag, then one for each statement. The guilty one is the last.
    lines = Path(finding["program"]).read_text().splitlines(keepends=True)
    prefixes = work / "prefixes"
    prefixes.mkdir()
    for length in range(1, len(lines)):
        (prefixes / f"{length}.php").write_text("".join(lines[:length]))
    guilty_is_first = zvfuzz("repro", "--fault", fault, prefixes).returncode == 0

    replays = [zvfuzz("repro", "--fault", fault, finding["input"]) for _ in range(REPLAYS)]
    reproduced = sum(f" {finding['signature']}\n" in replay.stdout for replay in replays)
    return Row(finding["signature"], len(lines) - 1, shrinking_seconds, guilty_is_first, reproduced)


def main() -> int:
    faults = sys.argv[1:] or [line.split()[0] for line in zvfuzz("faults", "--list").stdout.splitlines()]
    rows = []
    print(f"{'fault':40} statements  shrinking  first  reproduced  signature")
    for fault in faults:
        with tempfile.TemporaryDirectory() as work:
            finding = first_finding(fault, Path(work))
            if finding is None:
                print(f"{fault:40} not found", flush=True)
                continue
            row = measure(fault, finding, Path(work))
        rows.append(row)
        print(f"{fault:40} {row.statements:10} {row.shrinking_seconds:8.2f} s  {row.guilty_is_first!s:5}"
              f"  {row.reproduced:7}/{REPLAYS}  {row.signature}", flush=True)

    sizes = [row.statements for row in rows]
    times = [row.shrinking_seconds for row in rows if not row.signature.startswith("hang")]
    sound = sum(row.guilty_is_first and row.reproduced == REPLAYS for row in rows)
    if times:
        print(f"statements: median {statistics.median(sizes):g}, most {max(sizes)}")
        print(f"shrinking, hangs aside: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
    print(f"{sound} of {len(faults)} mark the first failing statement and always reproduce")
    return 0 if sound == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
