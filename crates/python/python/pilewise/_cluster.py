"""Runs the rows of a sweep on Dask, within the memory of its workers."""

import threading
from collections.abc import Generator
from functools import partial

from distributed import Client, KilledWorker, Worker, get_worker

from . import _native
from ._chunks import Done, Outcome, Task, answer_all, answer_chunk
from ._recipe import Recipe

# `memory` bounds only the solver's tables, and Dask pauses a worker at 80% of its limit.
_SHARE_FOR_TABLES = 0.5
_SECONDS_BETWEEN_LOOKS = 0.1
_KILLED = Outcome("limit", None, None, "not known: this row kills its worker, most likely for lack of memory")


def fit_to_workers(recipes: list[Recipe], client: Client) -> list[Recipe]:
    """Lowers `memory` to what every worker has for a row, so that `out` records the limit that held."""
    shares = client.run(_memory_for_a_row, on_error="ignore").values()
    least = min(filter(None, shares), default=None)
    return [_within(recipe, least) for recipe in recipes]


def answer_on_cluster(question: str, tasks: list[Task], client: Client) -> Generator[Done]:
    """Dask runs a lost chunk again by itself, and gives up only on one that keeps losing workers."""
    answer, cluster = partial(_answer_on_worker, question), client.get_executor(pure=False)
    try:
        suspects: list[Task] = []
        for chunk, outcomes in answer_all(
            answer, tasks, cluster, lambda: sum(client.nthreads().values()) or 1, KilledWorker
        ):
            if outcomes is None:
                suspects += chunk
            else:
                yield list(zip(chunk, outcomes, strict=True))
        # Dask blames all that a dying worker held, so each of those rows gets a trial on its own.
        for task in suspects:
            for _, outcomes in answer_all(answer, [task], cluster, lambda: 1, KilledWorker):
                yield [(task, outcome) for outcome in ([_KILLED] if outcomes is None else outcomes)]
    finally:
        cluster.shutdown(wait=False)


def _memory_for_a_row(dask_worker: Worker) -> int | None:
    if not (limit := dask_worker.memory_manager.memory_limit):
        return None
    mebibytes = int(limit * _SHARE_FOR_TABLES / dask_worker.state.nthreads) >> 20
    return max(mebibytes, 1) << 20


def _within(recipe: Recipe, memory: int | None) -> Recipe:
    return recipe if memory is None or recipe.memory <= memory else recipe._replace(memory=memory)


def _answer_on_worker(question: str, tasks: list[Task]) -> list[Outcome]:
    worker, stop, finished = get_worker(), _native.Stop(), threading.Event()
    state = worker.state.tasks[worker.get_current_task()]

    def stop_when_cancelled() -> None:
        """Dask only marks a running task as cancelled, whether its client was stopped or is gone."""
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            if state.state == "cancelled":
                stop.set()

    threading.Thread(target=stop_when_cancelled, daemon=True).start()
    # This worker may have joined since the sweep began.
    memory = _memory_for_a_row(worker)
    try:
        return answer_chunk(
            question, stop, [task._replace(recipe=_within(task.recipe, memory)) for task in tasks]
        )
    finally:
        finished.set()
