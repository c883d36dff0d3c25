import json
import math
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pilewise import Game, RulesError, sweep

UP_TO = "param k = 1; take 1..k"
# There is no answer for k = 0, and the search for one never ends.
BITS = "smallest n in 1.. where popcount(n * n) == k"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_grid_gives_a_frame_in_order():
    frame = pd.DataFrame(sweep(UP_TO, "grundy(n)", {"k": range(1, 30), "n": range(100)}))
    assert list(frame) == ["k", "n", "status", "answer", "basis", "message"]
    assert list(zip(frame.k, frame.n, strict=True)) == [(k, n) for k in range(1, 30) for n in range(100)]
    assert (frame.answer == frame.n % (frame.k + 1)).all()


def test_rows_may_be_listed_and_may_mix_types():
    rows = sweep("param s = {1}; take s", "period()", [{"s": {1, 4}}, {"s": 3}, {"s": [1, 2]}, {}, {"s": 3}])
    assert [row["answer"] for row in rows] == [5, 6, 3, 2, 6]


def test_one_bad_game_of_a_list_is_a_row():
    rows = sweep(["take 1-3", "0.77", "kayles", Game(UP_TO, k=3)], "period()")
    assert [row["answer"] for row in rows] == [None, 12, 12, 4]
    assert [row["status"] for row in rows] == ["error", "ok", "ok", "ok"]
    assert [row["game"] for row in rows][1:] == ["0.77", "kayles", f"{UP_TO}, k=3"]


@pytest.mark.parametrize(
    ("games", "question", "grid"),
    [("take 1-3", "period()", None), (["nim", "0.77"], "perod()", None), (UP_TO, "period()", {"q": [1]})],
)
def test_a_mistake_in_every_row_is_raised(games, question, grid):
    with pytest.raises(RulesError):
        sweep(games, question, grid)


def test_a_row_at_its_limit_says_so_and_is_retried_only_with_more(tmp_path):
    out = tmp_path / "rows.jsonl"
    for timeout, written in [(0.2, 3), (0.2, 3), (0.3, 4)]:
        rows = sweep("nim", BITS, {"k": [2, 0, 3]}, timeout=timeout, out=out)
        assert [(row["status"], row["answer"]) for row in rows] == [("ok", 3), ("limit", None), ("ok", 5)]
        assert f"{timeout} s" in rows[1]["message"]
        assert len(lines(out)) == 1 + written


def test_a_file_cut_at_any_place_is_completed(tmp_path):
    out = tmp_path / "rows.jsonl"
    expected = sweep(UP_TO, "period()", {"k": [1, 2]}, out=out)
    whole = out.read_bytes()
    for length in range(0, len(whole) + 1, 7):
        out.write_bytes(whole[:length])
        assert sweep(UP_TO, "period()", {"k": [1, 2]}, out=out) == expected
        assert sorted(out.read_bytes().splitlines()) == sorted(whole.splitlines())


@pytest.mark.parametrize(
    "question", ["10^5000", "list (x, win(x)) for x in 0..1", '"12"', "none", "count x in 1.. where win(x)"]
)
def test_every_kind_of_answer_comes_back_from_the_file(tmp_path, question):
    out = tmp_path / "rows.jsonl"
    assert sweep("take 1", question, out=out) == sweep("take 1", question, out=out)
    assert len(lines(out)) == 2


def test_a_file_of_version_1_still_resumes(tmp_path):
    out = Path(shutil.copy(Path(__file__).with_name("sweep.v1.jsonl"), tmp_path))
    before = lines(out)
    rows = sweep("param k = 1; take k", "(period(), 10^20)", {"k": range(4)}, out=out)
    assert [row["answer"] for row in rows] == [None, (2, 10**20), (4, 10**20), (6, 10**20)]
    assert [line["row"] for line in lines(out)[len(before) :]] == [{"k": "3"}]


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ("my notes", "not the file of a sweep"),
        ('{"format": "pilewise sweep", "version": 2}\n', "newer"),
        ('{"format": "pilewise sweep", "version": 1, "question": "win(1)"}\n', "answers 'win"),
        ('{"format": "pilewise sweep", "version": 1, "question": "period()"}\n{}\n{', "line 2"),
    ],
)
def test_any_other_file_is_left_alone(tmp_path, contents, words):
    out = tmp_path / "rows.jsonl"
    out.write_text(contents)
    with pytest.raises(ValueError, match=words):
        sweep("take 1", "period()", out=out)
    assert out.read_text() == contents


def test_ctrl_c_stops_a_sweep_and_keeps_what_is_done(tmp_path, ctrl_c):
    out = tmp_path / "rows.jsonl"
    sweep("nim", BITS, {"k": [2]}, out=out)
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        sweep("nim", BITS, {"k": [2, 0]}, out=out, timeout=None)
    assert [line["row"] for line in lines(out)[1:]] == [{"k": "2"}]


def test_an_infinite_timeout_is_written_as_null_and_read_either_way(tmp_path: Path) -> None:
    out = tmp_path / "rows.jsonl"

    def statuses() -> list[str]:
        rows = sweep("take squares", "win(10^9)", out=out, timeout=math.inf, memory="1M", method="search")
        return [row["status"] for row in rows]

    assert statuses() == ["limit"]
    assert lines(out)[1]["limits"]["timeout"] is None
    as_first_released = out.read_text().replace('"timeout": null', '"timeout": Infinity')
    out.write_text(as_first_released)
    assert statuses() == ["limit"]
    assert out.read_text() == as_first_released
