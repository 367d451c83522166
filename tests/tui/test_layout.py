import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tui_lake.tui.layout import ALL_PANES_FROM, Shape, arrange


@given(
    st.integers(ALL_PANES_FROM[0], 300),
    st.integers(ALL_PANES_FROM[1], 90),
    st.builds(
        Shape, st.integers(1, 300), st.integers(1, 300), st.integers(1, 3), st.integers(0, 12)
    ),
    st.booleans(),
)
def test_the_panes_cover_the_screen_once_and_each_can_be_drawn_in(width, height, shape, explaining):
    regions = arrange(width, height, shape, explaining=explaining)
    covered = np.zeros((height, width), int)
    for region in regions.values():
        assert region.width >= 20
        assert region.height >= 5  # Its border, and the three rows that a pane draws in.
        covered[region.y : region.bottom, region.x : region.right] += 1
    assert (covered == 1).all()
    assert sum(region.area for region in regions.values()) == width * height
    assert explaining or len(regions) == 4


def test_the_panes_share_the_screen_by_the_worlds_shape():
    cliff, lake, large = (arrange(120, 34, Shape(*size)) for size in ((4, 12), (8, 8), (32, 32)))
    assert cliff["table"].height < lake["table"].height < large["table"].height == 34
