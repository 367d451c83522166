from concurrent.futures import ThreadPoolExecutor

import pytest

from tui_lake.cancelling import Cancelled, cancellation_point, cancelled_when, slices, uncancellable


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
