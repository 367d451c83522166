import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tui_lake.cancelling import (
    Cancelled,
    cancellation_point,
    cancelled_when,
    meanwhile,
    slices,
    uncancellable,
)


def test_a_request_to_stop_holds_for_its_own_block_and_thread():
    with cancelled_when(lambda: True), ThreadPoolExecutor() as other_thread:
        assert other_thread.submit(cancellation_point).exception() is None
        with uncancellable():
            cancellation_point()
        with pytest.raises(Cancelled):
            cancellation_point()
    cancellation_point()


@pytest.mark.parametrize("cost", [1, 3_000_000, 10**12])
def test_slices_cover_every_round_once(cost):
    assert [at for piece in slices(20, cost) for at in range(*piece)] == list(range(20))


def test_work_done_meanwhile_overlaps_the_block_and_is_waited_for():
    inside, done, interval = Event(), [], sys.getswitchinterval()
    with meanwhile(lambda: done.append((inside.wait(10), time.sleep(0.1)))):
        inside.set()
    assert done == [(True, None)]
    assert sys.getswitchinterval() == pytest.approx(interval)


def test_work_done_meanwhile_is_cancelled_with_its_caller():
    stopped = Event()

    def endless():
        try:
            while True:
                cancellation_point()
        finally:
            stopped.set()

    with cancelled_when(lambda: True), pytest.raises(Cancelled), meanwhile(endless):
        pass
    assert stopped.wait(10)


@pytest.mark.filterwarnings("error")
def test_a_failure_meanwhile_is_left_for_whoever_wants_the_result(capsys):
    with meanwhile(lambda: 1 / 0):
        pass
    assert not capsys.readouterr().err
