"""One question, answered for many games or params."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._chunks import Done, Outcome, Task, answer_all, answer_chunk
from ._game import Game, catalogue
from ._journal import Journal
from ._recipe import Recipe, literal

if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from distributed import Client

Grid = Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]


def sweep(
    games: str | Game | Iterable[str | Game],
    question: str,
    grid: Grid | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    client: Client | None = None,
    progress: bool = True,
    **options: Any,
) -> list[dict[str, Any]]:
    """Answers a question for each game and each point of a grid, on all cores or on a cluster.

    Args:
        games: A `Game`, rules, an octal code or a name from the catalogue; or a list of these.
        question: Names from the grid are bound in it, and one that names a param sets it.
        grid: The values for each name, taken in every combination; or a list of dicts, one a row.
        out: A file of JSON lines. Rows are added as they come, and a rerun does only those that
            are missing, or that hit a limit which is now higher.
        client: A Dask client to run the work on.
        progress: Whether to show a bar when the sweep takes long.
        options: `timeout` and `memory` for each row, `method` and `guess`, as for `Game`, and
            `threads` for how many rows run at once.

    Returns:
        A dict for each row, in order, as `pandas.DataFrame` accepts: `game` (for a list of games),
        the grid's names, `status` ("ok", "limit" or "error"), `answer`, `basis` and `message`.
    """
    is_one = isinstance(games, str | Game)
    listed = [games] if isinstance(games, str | Game) else list(games)
    recipes = [_recipe(game).with_options(options) for game in listed]
    answer: Callable[[str, list[Task]], Generator[Done]] = _answer_on_threads
    if client is not None:
        # Dask is optional.
        from ._cluster import answer_on_cluster, fit_to_workers

        recipes, answer = fit_to_workers(recipes, client), partial(answer_on_cluster, client=client)
    points = list(_points(grid))
    cells = [(tuple(point), tuple(map(literal, point.values()))) for point in points]
    tasks = [Task(recipe, *row) for recipe in recipes for row in cells]
    _check(question, recipes, cells, is_one)

    journal = Journal(out, question) if out is not None else None
    outcomes = {task: outcome for task in tasks if journal and (outcome := journal.find(task))}
    missing = [task for task in dict.fromkeys(tasks) if task not in outcomes]
    if missing:
        # Loading tqdm would slow the start of the command.
        from tqdm.auto import tqdm

        total = len(outcomes) + len(missing)
        bar = tqdm(total=total, initial=len(outcomes), unit="row", delay=1, disable=not progress)
        with bar, closing(answer(question, missing)) as chunks:
            for done in chunks:
                if journal:
                    journal.add(done)
                outcomes.update(done)
                bar.update(len(done))

    labels = [{} if is_one else {"game": _label(game)} for game in listed]
    rows = zip(itertools.product(labels, points), tasks, strict=True)
    return [{**label, **point, **outcomes[task]._asdict()} for (label, point), task in rows]


def _answer_on_threads(question: str, tasks: list[Task]) -> Generator[Done]:
    threads, stop = tasks[0].recipe.threads or _cores(), _native.Stop()
    pool = ThreadPoolExecutor(threads)
    try:
        for chunk, outcomes in answer_all(
            partial(answer_chunk, question, stop), tasks, pool, lambda: threads
        ):
            yield list(zip(chunk, outcomes or [], strict=True))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _recipe(game: str | Game) -> Recipe:
    if isinstance(game, Game):
        return game._recipe
    if not isinstance(game, str):
        raise TypeError(f'a game is a Game or a string, not {game!r}; write an octal code as "0.77"')
    if rules := _native.rules_of_code(game):
        return Recipe("rules", rules)
    is_named = " " not in game and game.lower() in catalogue()
    return Recipe(game, _native.rules_named(game)) if is_named else Recipe("rules", game)


def _label(game: str | Game) -> str:
    if isinstance(game, str):
        return game
    name, rules, settings, starter, *_ = game._recipe
    named = [*settings, *([("starter", starter)] if starter else [])]
    return ", ".join([rules if name == "rules" else name, *(f"{key}={value}" for key, value in named)])


def _points(grid: Grid | None) -> Iterator[dict[str, Any]]:
    if grid is None:
        yield {}
    elif isinstance(grid, Mapping):
        for name, values in grid.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise TypeError(f"the grid needs a list of values for {name!r}, as in [{values!r}]")
        for values in itertools.product(*grid.values()):
            yield dict(zip(grid, values, strict=True))
    else:
        for point in grid:
            if not isinstance(point, Mapping):
                raise TypeError(f"each row of a grid is a dict such as {{'k': 3}}, not {point!r}")
            yield dict(point)


def _check(
    question: str, recipes: list[Recipe], cells: list[tuple[tuple[str, ...], tuple[str, ...]]], is_one: bool
) -> None:
    """Raises the mistakes that would spoil every row. One bad game of several is only a bad row."""
    for names, values in dict(cells).items():
        for name in {*names} & {*Outcome._fields, *([] if is_one else ["game"])}:
            raise ValueError(
                f"the rows have a column {name!r} already; write {name.capitalize()!r} in the grid"
            )
        mistakes = []
        for recipe in recipes:
            try:
                unused = _native.unused_names(recipe, question, names, values)
            except _native.RulesError as mistake:
                mistakes.append(mistake)
                continue
            if not unused:
                break
            message = f"error: `{unused[0]}` is in the grid, but is no param or name that the question uses"
            mistakes.append(_native.RulesError(message))
        else:
            if mistakes:
                raise mistakes[0]
