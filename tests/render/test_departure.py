import numpy as np

from tui_lake import Config, solve
from tui_lake.render.export import export, plan_export
from tui_lake.render.figures import FIGURES
from tui_lake.render.layers import layer
from tui_lake.render.run_view import RunView
from tui_lake.training.starting import run_from_table


def spoiled():
    table = solve(Config()).q_table.copy()
    table[4, 1] += 0.25
    table[9, 2] -= 0.125
    return run_from_table(Config(), table)


def test_an_imported_tables_error_layer_shows_where_it_departs():
    shown = layer(RunView.of(spoiled()), "error")
    assert np.allclose(shown.by_state, 0.25 * np.eye(16)[4] + 0.125 * np.eye(16)[9])


def test_states_that_never_occur_are_not_shown_as_wrong():
    taxi = Config(env="Taxi-v4")
    table = solve(taxi).q_table.reshape(25, 5, 4, 6).copy()
    table[:, range(4), range(4)] = 0  # The passenger is already at the destination.
    figure = FIGURES["error"](RunView.of(run_from_table(taxi, table.reshape(500, 6))))
    panels = [axes.collections[0].get_array() for axes in figure.axes[0].child_axes]
    assert len(np.unique(np.concatenate(panels).reshape(-1, 4), axis=0)) == 1


def test_its_error_figure_gives_each_entrys_signed_distance(tmp_path):
    run = spoiled()
    (cells,) = FIGURES["error"](RunView.of(run)).axes[0].child_axes
    written = {text.get_position(): text.get_text() for text in cells.texts}
    off = {place: text for place, text in written.items() if float(text)}
    assert off == {(1, 4): "0.250", (2, 9): "-0.125"}
    (path,) = export(run, plan_export(run, tmp_path / "error.png", "error"))
    assert path.read_bytes().startswith(b"\x89PNG")
