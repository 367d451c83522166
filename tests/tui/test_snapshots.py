"""A few whole screens. After a deliberate change: pytest --snapshot-update, and look at them."""

import pytest

from tests.tui.driving import QUICK, DrivenApp


@pytest.mark.parametrize(
    ("size", "keys"),
    [((80, 24), "4 0 ] ]"), ((120, 36), "4 0 1 T"), ((80, 24), "3 j y")],
    ids=["small", "large-light", "why"],
)
def test_screen(snap_compare, size, keys):
    app = DrivenApp(QUICK)

    async def drive(pilot):
        app.pilot = pilot
        await app.train()
        await app.type(keys)

    assert snap_compare(app, terminal_size=size, run_before=drive)
