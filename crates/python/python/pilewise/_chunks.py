"""Deals the rows of a sweep out in chunks, to threads or to a cluster."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from typing import Any, NamedTuple

from . import _native
from ._recipe import Recipe
from ._results import Basis, Status

# A chunk comes back after this long with what it has, so that slow rows are shared out and saved.
_SECONDS_A_CHUNK = 0.25
_MOST_ROWS_A_CHUNK = 1024


class Task(NamedTuple):
    """One row to answer. Its values are written in the rule language."""

    recipe: Recipe
    names: tuple[str, ...]
    values: tuple[str, ...]


class Outcome(NamedTuple):
    status: Status
    answer: Any
    basis: Basis | None
    message: str | None


Done = list[tuple[Task, Outcome]]


def answer_chunk(question: str, stop: _native.Stop, tasks: list[Task]) -> list[Outcome]:
    """The outcomes of the first tasks: at least one, unless it is stopped."""
    outcomes: list[Outcome] = []
    deadline = time.monotonic() + _SECONDS_A_CHUNK
    for (recipe, names), group in itertools.groupby(tasks, key=lambda task: (task.recipe, task.names)):
        rows = [task.values for task in group]
        found = _native.answer_rows(recipe, question, names, rows, deadline - time.monotonic(), stop)
        outcomes += map(Outcome._make, found)
        if len(found) < len(rows) or time.monotonic() > deadline:
            break
    return outcomes


def answer_all(
    answer: Callable[[list[Task]], list[Outcome]],
    tasks: list[Task],
    executor: Executor,
    count_workers: Callable[[], int],
    crash: type[Exception] | tuple[()] = (),
) -> Iterator[tuple[list[Task], list[Outcome] | None]]:
    """Yields each task exactly once, in chunks as they come back. One that raised `crash` has no outcomes."""
    waiting = deque(tasks)
    running: dict[Future[list[Outcome]], list[Task]] = {}
    # Rows may be slow, so chunks start with one, and grow only while they come back whole.
    size = 1
    while waiting or running:
        slots = 2 * count_workers()
        while waiting and len(running) < slots:
            chunk = [waiting.popleft() for _ in range(min(size, 1 + (len(waiting) - 1) // slots))]
            # As one callable, so that Dask does not search the chunk for tasks of its own.
            running[executor.submit(partial(answer, chunk))] = chunk
        # The timeout lets Ctrl-C through on Windows, and new workers of a cluster get their share.
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            chunk = running.pop(future)
            if isinstance(future.exception(), crash):
                yield chunk, None
                continue
            outcomes = future.result()
            waiting.extendleft(reversed(chunk[len(outcomes) :]))
            size = min(2 * len(outcomes), _MOST_ROWS_A_CHUNK) or 1
            yield chunk[: len(outcomes)], outcomes
