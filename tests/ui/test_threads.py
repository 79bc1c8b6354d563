"""Browser tabs and reruns are threads that share caches and files."""

import gc
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from grounding.files.opening import InputFile
from grounding.judging.models.cache import Cache
from grounding.judging.settings import Settings
from grounding.runs.open_file import OpenFile


def test_a_cache_is_bounded():
    cache = Cache(2)
    assert cache.get_many([1, 2, 3, 1], lambda keys: [key * 2 for key in keys]) == [2, 4, 6, 2]
    assert cache.used == 2


@pytest.mark.parametrize("fails", [False, True])
def test_a_slow_value_holds_up_only_those_who_need_it(fails):
    cache, started, finish = Cache(9), threading.Event(), threading.Event()

    def slow(_):
        started.set()
        assert finish.wait(30)
        return 1 / 0 if fails else "first"

    with ThreadPoolExecutor(3) as pool:
        first = pool.submit(cache.get, "slow", slow)
        started.wait()
        second = pool.submit(cache.get, "slow", lambda _: "second")
        try:
            assert pool.submit(cache.get, "quick", str.upper).result(10) == "QUICK"
        finally:
            finish.set()
        assert (second.result(), bool(first.exception())) == ("second" if fails else "first", fails)


def test_two_runs_that_score_one_file_give_each_answer_once():
    rows = [{"id": str(n), "answer": "Lakes freeze.", "chunks": ["Lakes freeze."]} for n in range(6)]
    opened, frozen = OpenFile(InputFile("a.json", json.dumps(rows).encode())), gc.get_freeze_count()

    def rerun_meanwhile():
        if opened.count_scored(Settings()) == 3:
            opened.score(Settings(), lambda: None)

    opened.score(Settings(), rerun_meanwhile)
    assert [case.id for case, _ in opened.scored(Settings()).results] == [row["id"] for row in rows]
    assert gc.get_freeze_count() == frozen
