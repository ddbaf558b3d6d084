"""Applies random one-line changes to the runtime's source files, and fuzzes each from an empty corpus."""

import argparse
import os
import random
import re
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
SURVIVED = "SURVIVED"
UNSURE = "UNSURE"  # a crash that its input does not repeat
HANG_SECONDS = 2  # of processor time; libFuzzer's timeout is by the clock, so a replay confirms it
TIMEOUT_STATUS = 70  # libFuzzer's

# The formatter puts spaces around binary operators, which tells them from templates and pointers.
FLIPS = {" == ": " != ", " != ": " == ", " < ": " >= ", " > ": " <= ", " <= ": " > ", " >= ": " < "}
OFF_BY_ONE = {" < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ", " + 1": " + 2", " - 1": " - 2"}
# A whole statement on one line that declares nothing.
STATEMENT = re.compile(r"\s+(if \(.*\) .*|(\+\+|--|\*)?[\w:.>\[\]()-]+(\(.*\)| [-+|&^]?= .*)?);")
# Only a faulty caller reaches the misuse traps, and inspect.cpp is part of the judge.
TRAP = re.compile(r"\b(require|misuse|static_assert)\(")
LEFT_OUT = {"inspect.cpp", "error.cpp"}


@dataclass(frozen=True)
class Mutant:
    path: Path
    line: int  # from 0
    text: str

    def source(self) -> str:
        lines = self.path.read_text().splitlines()
        lines[self.line] = self.text
        return "\n".join(lines) + "\n"

    def __str__(self) -> str:
        before = self.path.read_text().splitlines()[self.line].strip()
        return f"{self.path.name}:{self.line + 1}: {before}  =>  {self.text.strip()}"


def changes_to(line: str) -> Iterator[str]:
    for table in (FLIPS, OFF_BY_ONE):
        for old, new in table.items():
            for match in re.finditer(re.escape(old) + (r"\b" if old[-1].isdigit() else ""), line):
                yield line[:match.start()] + new + line[match.end():]
    if STATEMENT.fullmatch(line) and line.count("(") == line.count(")"):
        yield ";"


def all_mutants() -> list[Mutant]:
    mutants = []
    for path in sorted((ROOT / "runtime/src").glob("*.cpp")):
        for number, line in enumerate(path.read_text().splitlines()):
            code = line.split("//")[0].rstrip()
            if path.name not in LEFT_OUT and not TRAP.search(code):
                mutants += [Mutant(path, number, text) for text in changes_to(code)]
    return mutants


class Builder:
    """Repeats the build's own commands for zvfuzz-all, with one source file swapped."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        listing = subprocess.check_output(["ninja", "-t", "commands", "zvfuzz-all"], cwd=BUILD, text=True)
        self.commands = [shlex.split(line) for line in listing.splitlines()]

    def build(self, mutant: Mutant) -> Path | None:
        """None if the change does not compile."""
        source, new_object, binary = (self.scratch / name for name in ("mutant.cpp", "mutant.o", "mutant"))
        source.write_text(mutant.source())
        original = next(words for words in self.commands if words[-1] == str(mutant.path))
        compiler = original[:original.index("-MD")] + ["-O1", "-g0", "-w", f"-I{mutant.path.parent}"]
        compiled = subprocess.run([*compiler, "-c", source, "-o", new_object], cwd=BUILD, capture_output=True)
        if compiled.returncode != 0:
            return None
        swaps = {original[original.index("-o") + 1]: str(new_object), "bin/zvfuzz-all": str(binary)}
        linker = [swaps.get(word, word) for word in self.commands[-1] if word not in (":", "&&")]
        subprocess.run([*linker, "-Wl,--strip-debug"], cwd=BUILD, check=True)
        return binary


def fuzz(binary: Path, seconds: int, scratch: Path) -> str:
    """Limits processor time, so that a busy machine gives the same score."""

    def limit(cpu_seconds: int = seconds) -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    finding = scratch / "finding"
    finding.unlink(missing_ok=True)
    # A hang must show before the limit does.
    flags = ["-seed=1", f"-timeout={max(1, seconds // 2)}", f"-exact_artifact_path={finding}"]
    environment = os.environ | {"ASAN_OPTIONS": "symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
    run = subprocess.run([binary, *flags], env=environment, preexec_fn=limit, capture_output=True)
    if run.returncode in (-signal.SIGXCPU, -signal.SIGKILL):
        return SURVIVED
    # A mutant can also die before its first input, and then leaves none.
    if finding.exists():
        replay = subprocess.run([binary, finding], env=environment, preexec_fn=lambda: limit(HANG_SECONDS),
                                capture_output=True)
        if replay.returncode == 0:
            return UNSURE
    return "hung" if run.returncode == TIMEOUT_STATUS else "caught"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh mutants", description=__doc__)
    parser.add_argument("--count", type=int, default=150, help="mutants that compile (default 150)")
    parser.add_argument("--seconds", type=int, default=10, help="of processor time for each (default 10)")
    parser.add_argument("--seed", type=int, default=1, help="chooses the mutants (default 1)")
    parser.add_argument("--only", nargs="+", metavar="FILE:LINE", help="tries the mutants of these lines")
    options = parser.parse_args()

    mutants = all_mutants()
    random.Random(options.seed).shuffle(mutants)
    if options.only:
        mutants = [mutant for mutant in mutants if f"{mutant.path.name}:{mutant.line + 1}" in options.only]
    tried = caught = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if fuzz(BUILD / "bin/zvfuzz-all", options.seconds, scratch) != SURVIVED:
            sys.exit("The unchanged runtime has a finding, so a score would mean nothing. Run ci/fuzz.sh.")
        builder = Builder(scratch)
        for mutant in mutants:
            if tried == options.count:
                break
            if binary := builder.build(mutant):
                verdict = fuzz(binary, options.seconds, scratch)
                tried += 1
                caught += verdict not in (SURVIVED, UNSURE)
                print(f"{verdict:8}", mutant, flush=True)
    print(f"{caught} of {tried} caught, drawn from {len(mutants)}")


if __name__ == "__main__":
    main()
