"""Running a command over files: reading them with a progress bar, on one process, several, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from grounding.cli.notices import notice
from grounding.cli.options import Shared
from grounding.errors import GroundingError, InputError, missing_extra
from grounding.files.cases import Case, Reader
from grounding.files.opening import InputFile
from grounding.judging.models.chat import find_server
from grounding.judging.scorers.registry import Option
from grounding.runs.batch import Requests, Result, check_cases, in_batches

T = TypeVar("T")


def map_cases(
    work: Callable[[list[Case]], T],
    files: Sequence[str],
    shared: Shared,
    *,
    scheduler: str | None = None,
    quiet: bool = False,
    prepare: Callable[[Case], Case] = lambda case: case,
) -> Iterator[T]:
    """`work` over the cases of all files, in order."""
    for name in files:
        if name != "-" and not Path(name).exists():
            raise InputError(f"{name} cannot be opened: there is no such file.")
    settings = shared.settings
    if is_judged := Option.SERVER in settings.entry.options:
        host = find_server(settings.judge_url, settings.model, None).host
        notice(f"Sending answers and chunks to the judge at {host}.")
    with _dask(scheduler) if scheduler else _workers(shared.processes, is_judged) as (executor, workers):
        try:
            cases = map(prepare, _cases(files, shared.reader, quiet))
            yield from in_batches(work, cases, settings, executor, workers)
        except (BrokenExecutor, CancelledError) as error:
            raise GroundingError(
                f"A worker was lost, perhaps for lack of memory ({error!r}). Try fewer jobs."
            ) from None


def check_file(file: str, shared: Shared) -> list[Result]:
    batches = map_cases(partial(check_cases, settings=shared.settings), [file], shared)
    return [result for batch in batches for result in batch]


def _cases(files: Sequence[str], reader: Reader, quiet: bool) -> Iterator[Case]:
    if quiet or not sys.stderr.isatty():
        for name in files:
            yield from reader.read(InputFile(name))
        return
    from rich.console import Console
    from rich.progress import Progress

    sizes = [Path(name).stat().st_size if name != "-" else 0 for name in files]
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task, count = progress.add_task("Checking", total=sum(sizes) or None), 0
        for i, name in enumerate(files):
            counting = replace(reader, on_bytes=partial(_advance, partial(progress.update, task), sum(sizes[:i])))
            for case in counting.read(InputFile(name)):
                yield case
                count += 1
                progress.update(task, description=f"Checked {count:,}")


def _advance(update: Callable[..., None], before: int, read: int) -> None:
    update(completed=before + read)


@contextmanager
def _workers(jobs: int, only_waiting: bool) -> Iterator[tuple[Executor | None, int]]:
    if jobs < 0:
        raise InputError(f"The number of jobs must be 0 or more, not {jobs}.")
    cores = os.cpu_count() or 1
    if (jobs := jobs or cores) == 1:
        yield None, 1
        return
    if only_waiting:
        yield Requests(jobs), jobs
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _start_worker, (max(1, cores // jobs),)) as executor:
        yield executor, jobs


def _start_worker(threads: int) -> None:
    os.environ["OMP_NUM_THREADS"] = str(threads)  # or each worker's model would use every core
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit when the parent does, since one that is killed outright cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor | None, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(missing_extra("--scheduler", "dask")) from None
    try:
        client = Client(address, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield client.get_executor(pure=False), sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise InputError(
                f"The Dask scheduler at {address} has no workers. Start some with: dask worker {address}"
            ) from None
        except (KilledWorker, ModuleNotFoundError) as error:
            raise GroundingError(f"A Dask worker failed: {error}. Each needs this version of grounding.") from None
