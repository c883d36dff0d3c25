import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from distributed import Client, LocalCluster

from pilewise import sweep


def test_no_row_is_lost_or_doubled_when_a_worker_is_killed(tmp_path):
    out = tmp_path / "rows.jsonl"
    # The rows for k = 0 each run to the timeout, so the sweep is still going when the worker dies.
    question = "x + (smallest n in 1.. where popcount(n * n) == k)"
    grid = {"x": range(20), "k": [0, 1, 2, 3]}
    expected = [None if n is None else x + n for x in range(20) for n in (None, 1, 3, 5)]
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client, ThreadPoolExecutor(1) as pool:
        worker = next(iter(cluster.workers.values()))
        running = pool.submit(sweep, "nim", question, grid, out=out, client=client, timeout=0.3)
        while not running.done() and not (out.exists() and out.read_text().count("\n") > 8):
            time.sleep(0.01)
        os.kill(worker.pid, signal.SIGKILL)
        assert not running.done()
        assert [row["answer"] for row in running.result(timeout=120)] == expected

    saved = [json.loads(line)["row"] for line in out.read_text().splitlines()[1:]]
    assert sorted((int(row["x"]), int(row["k"])) for row in saved) == [
        (x, k) for x in range(20) for k in range(4)
    ]
