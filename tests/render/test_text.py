from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from tui_lake import Config, solve, train
from tui_lake.config.algorithms import LEARNERS
from tui_lake.render import layers
from tui_lake.render.explanations import arrows, glossary, worked
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal import charts, replay
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.grid import PolicyGrid, first_focus
from tui_lake.render.terminal.look import LEVELS, TO_ASCII, Look
from tui_lake.render.terminal.policy_cells import Colouring
from tui_lake.training.starting import new_run
from tui_lake.tui.work.time_cursor import TimeCursor
from tui_lake.worlds.catalogue import built_in_kinds
from tui_lake.worlds.episodes import play_one
from tui_lake.worlds.lake_maps import lake_rows

LOOK = Look()


def plain(lines):
    return "\n".join(line.plain for line in lines)


def grid_text(run, width, height, focus=0, layer="value", look=LOOK):
    run_view = RunView.of(run)
    picture = PolicyGrid(run_view, run.world.grid, layers.layer(run_view, layer), look)
    return plain(picture.lines(width, height, focus))


def test_the_grid_takes_the_richest_cell_that_fits():
    run = solve(Config())
    assert grid_text(run, 112, 28).count(".528") == 2  # All four values of the start.
    assert "← →" in grid_text(run, 60, 20)  # Both of two tied actions show.
    assert ".542" in grid_text(run, 30, 8)
    assert ".528" not in grid_text(run, 30, 8)
    assert grid_text(run, 8, 4).translate(str.maketrans("", "", " ░▒▓")).split() == [
        "←↑↑↑", "←≈↔≈", "↑↓←≈", "≈→↓G",
    ]  # fmt: skip


@given(st.integers(4, 130), st.integers(1, 40), st.integers(0, 399))
def test_the_grid_never_outgrows_its_room(width, height, focus):
    lines = grid_text(solve(Config(map="random:20")), width, height, focus).split("\n")
    assert len(lines) <= height
    assert max(map(cell_len, lines)) <= width


def test_an_unvisited_state_is_not_shown_as_left():
    assert "←" not in grid_text(new_run(Config(preset="classic", ties="first")), 60, 20)


def test_without_colour_the_value_still_shows():
    assert "▓" in grid_text(solve(Config()), 12, 4, look=Look(depth="none"))


def test_the_taxis_walls_are_drawn():
    assert grid_text(solve(Config(env="Taxi-v4")), 20, 5).count("┃") == 6


def test_the_layers_measure_against_the_truth():
    best = RunView.of(solve(Config()))
    assert not layers.layer(best, "mistakes").shown.any()
    assert layers.layer(best, "error").by_state.max() == 0
    assert layers.layer(best, "falls").shown.nonzero()[0].tolist() == [5, 7]
    assert layers.layer(RunView.of(train(Config(episodes=3))), "mistakes").shown.any()


def test_text_keeps_its_contrast_on_every_shade():
    def luminance(colour):
        parts = np.array(colour.triplet) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    shades = [LOOK.shade(step / LEVELS) for step in range(LEVELS)]
    backgrounds = np.array([luminance(shade.bgcolor) for shade in shades])
    ratios = backgrounds / [luminance(shade.color) for shade in shades]
    assert (np.maximum(ratios, 1 / ratios) >= 4.5).all()  # WCAG 2, level AA.
    assert (np.diff(backgrounds) > 0).all()  # Brightness alone tells the order.


@given(st.floats(-1e8, 1e8))
def test_a_short_number_fits_and_is_near(value):
    text = short(np.float64(value))
    assert len(text) <= 4
    if 0.1 < abs(value) < 999:
        assert float(text) == pytest.approx(value, rel=0.06)


@given(st.lists(st.floats(width=32), max_size=300), st.integers(0, 90), st.integers(0, 12))
def test_a_chart_survives_any_numbers(values, width, height):
    line = charts.line(range(len(values)), values, "#ffffff")
    drawn = charts.chart([line], (width, height), LOOK, ceiling=0.5)
    assert len(drawn) == height
    assert all(row.cell_len <= max(width, 0) for row in drawn)


def test_a_small_difference_in_value_is_a_small_difference_in_colour():
    run = RunView.of(solve(Config(slippery=False, gamma=0.9999)))
    levels = Colouring(run, layers.layer(run, "value"), LOOK).levels
    assert len(set(levels[run.world.playable])) == 1


def test_a_large_lake_shows_whole_when_zoomed():
    run = RunView.of(solve(Config(map="random:64")))
    picture = PolicyGrid(run, run.world.grid, layers.layer(run), LOOK)
    lines = picture.picture(118, 32, 0)
    console, margin = Console(), len(lines[0].plain) and lines[0].spans[0].start

    def colour(row, column):
        style = lines[row // 2].get_style_at_offset(console, margin + column)
        is_upper_half = row % 2 == 0 and lines[row // 2].plain[margin + column] == "▀"
        return style.color if is_upper_half else style.bgcolor

    water = [[colour(r, c) == LOOK.style("water").bgcolor for c in range(64)] for r in range(64)]
    assert water == [[tile == "H" for tile in row] for row in lake_rows(run.config)]
    assert colour(63, 63) == LOOK.style("goal").bgcolor
    assert short(run.table[0].max()) in plain(lines)  # The close-up has the numbers.


@pytest.mark.parametrize("dark", [True, False])
def test_the_worlds_colours_are_none_of_the_value_scales(dark):
    look = Look(dark)
    scale = np.array([look.shade(step / LEVELS).bgcolor.triplet for step in range(LEVELS)])
    for role in ("ice", "water", "goal", "agent", "rock"):
        assert np.linalg.norm(scale - look.style(role).bgcolor.triplet, axis=1).min() > 60


@pytest.mark.parametrize("env", built_in_kinds())
@settings(max_examples=12)
@given(width=st.integers(16, 130), height=st.integers(3, 40), step=st.integers(0, 5))
def test_no_picture_of_any_world_outgrows_its_room(env, width, height, step):
    run = briefly_trained(env)
    episode = play_one(run.world, run.policy, 0)
    pictures = [replay.frame(episode, min(step, len(episode.moves)), LOOK, width, height)]
    if grid := run.world.grid:
        table = PolicyGrid(run, grid, layers.layer(run), LOOK)
        pictures.append(table.picture(width, height, first_focus(run)))
    for lines in pictures:
        assert len(lines) <= height
        assert max(line.cell_len for line in lines) <= width


@cache
def briefly_trained(env):
    return RunView.of(train(Config(env=env, episodes=5)))


@given(st.text(st.characters(categories=["L", "N", "P", "Sm"])))
def test_ascii_mode_keeps_columns_in_line(text):
    translated = text.translate(TO_ASCII)
    assert translated.isascii()
    assert len(translated) == sum(map(cell_len, text))


def test_the_first_reward_is_worked_through():
    cursor = TimeCursor(new_run(Config(preset="primer")))
    cursor.step_to_reward()
    text = plain(worked.explain_step(RunView.of(cursor.moment), cursor.worked, LOOK))
    assert all(part in text for part in ("1 + 0.99 × 0 = 1", "1 − 0 = 1", "0 + 0.1 × 1 = 0.1"))
    assert cursor.worked.changes == [(14, 2, 0, 0.1)]


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_every_learner_shows_its_own_update_and_stepping_changes_nothing(algorithm):
    config = Config(algorithm=algorithm, episodes=300)
    cursor = TimeCursor(new_run(config))
    for _ in range(3):
        cursor.step_to_episode_end()
        cursor.step(-1)
        cursor.step(1)
    update = cursor.worked.report.update
    text = plain(worked.explain_step(RunView.of(cursor.moment), cursor.worked, LOOK))
    assert update.new == pytest.approx(update.old + update.alpha * (update.target - update.old))
    assert "target" in text
    cursor.run.advance()
    assert np.array_equal(cursor.run.q_table, train(config).q_table)


def test_rounding_noise_is_no_error():
    cursor = TimeCursor(train(Config(env="CliffWalking-v1")))
    cursor.step(-1)
    text = plain(worked.explain_step(RunView.of(cursor.moment), cursor.worked, LOOK))
    assert cursor.worked.report.update.target != cursor.worked.report.update.old
    assert ") = 0\n" in text


def test_why_the_best_move_points_away_from_the_goal():
    run = RunView.of(solve(Config()))
    text = plain(arrows.explain_arrow(run, 4, LOOK))
    assert "The best move is ← left" in text
    assert "33% → HOLE" in text
    assert "never leads to a hole, against 33.3%" in text
    assert [state for state in range(16) if arrows.looks_odd(run, state)] == [0, 1, 2, 3, 4, 14]
    assert "this is a hole" in plain(arrows.explain_arrow(run, 5, LOOK))
    assert "Arriving pays 1 and ends" in plain(arrows.explain_arrow(run, 15, LOOK))


@pytest.mark.parametrize("world", [{}, {"env": "Blackjack-v1"}, {"algorithm": "reinforce"}])
def test_every_term_is_illustrated_from_the_run(world):
    run = RunView.of(train(Config(episodes=20, **world)))
    examples = {name: term.example(run) for name, term in glossary.TERMS.items()}
    assert "20 episodes" in examples["episode"]
    assert all(example.endswith(".") for example in examples.values())


def test_the_glossary_tells_a_true_model_from_an_estimated_one():
    lake = RunView.of(solve(Config()))
    car = RunView.of(solve(Config(env="MountainCar-v0", bins=[4, 4])))
    model, ceiling = (glossary.TERMS[name] for name in ("model-free and model-based", "ceiling"))
    assert "was given the true model" in model.example(lake)
    assert "estimated model: the true model is not known" in model.example(car)
    assert "74.4% success" in ceiling.example(lake)
    assert "not known" in ceiling.example(car)
