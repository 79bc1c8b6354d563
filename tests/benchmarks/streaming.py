"""Time and peak memory of `grounding check` on 10,000 and 100,000 answers, with two jobs, and as chats."""

import hashlib
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from grounding.files.samples import sample


def as_chat(row):
    call = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": row["question"]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(row["chunks"])},
        {"role": "assistant", "content": row["answer"]},
    ]
    return {"id": row["id"], "messages": messages}


def write_answers(path, count, shaped=dict):
    """The sample batch over and over. No two rows have the same text."""
    rows = [json.loads(line) for line in sample("batch.jsonl").data.splitlines()]
    with path.open("w", encoding="utf-8") as out:
        for n in range(count):
            row = rows[n % len(rows)]
            out.write(json.dumps(shaped(row | {"id": str(n), "chunks": [*row["chunks"], f"Ticket T{n}."]})) + "\n")
    return path


def run(path, jobs):
    start = time.perf_counter()
    command = [sys.executable, "-m", "grounding", "check", path, "--format", "jsonl", "--jobs", str(jobs)]
    with tempfile.TemporaryFile() as out:
        process, peak = psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL), 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        assert process.returncode == 0, f"grounding check exited with {process.returncode}"
        seconds = time.perf_counter() - start
        out.seek(0)
        digest = hashlib.file_digest(out, "sha256").hexdigest()[:8]
    print(
        f"{path.stem}, {jobs} job(s): {seconds:.1f} s, {peak / 2**20:.0f} MB, output {digest}",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for kind, shaped in (("answers", dict), ("chats", as_chat)):
            for count in (10_000, 100_000):
                run(path := write_answers(Path(folder) / f"{count} {kind}.jsonl", count, shaped), 1)
                if (kind, count) == ("answers", 10_000):
                    run(path, 2)
