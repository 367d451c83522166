"""Planners, prediction and a user's learner in the app."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.learners.test_own_learners import write
from tests.tui.driving import running
from tui_lake import Config, solve, train


async def test_a_backup_is_worked_through_with_sums_that_hold():
    async with running(Config(algorithm="value-iteration")) as app:
        await app.type("3 } } $")
        assert ", in iteration 3" in app.text
        terms = re.findall(r"([\d.]+) × \((\d) \+ 0\.99 × ([\d.]+)\)", app.text)[:3]
        total = sum(float(p) * (float(r) + 0.99 * float(v)) for p, r, v in terms)
        shown = float(re.search(r"V₃ = ([\d.]+)", app.text)[1])
        third = train(Config(algorithm="value-iteration", iterations=3)).values
        assert shown == pytest.approx(third[app.main.table.cursor], rel=1e-3)
        assert total == pytest.approx(shown, rel=2e-3)


async def test_a_finished_plan_rewinds_sweep_by_sweep_and_stays_a_plan():
    async with running() as app:
        await app.type("v 2 0 right right")
        second = train(Config(algorithm="value-iteration", iterations=2))
        assert np.array_equal(app.view.moment.table, second.q_table)
        assert "V₂" in app.text
        await app.type("end 3 ] c")
        assert (app.view.run.method, app.view.status) == ("value iteration", "finished")
        assert "have settled" in app.told[-1]


async def test_a_planner_is_paced_and_can_be_paused():
    async with running() as app:
        app.hurries_planners = False
        await app.type("- - - - v space")
        assert (app.view.status, app.view.run.is_finished) == ("paused", False)


async def test_policy_iteration_stars_what_it_turned():
    async with running(Config(algorithm="policy-iteration")) as app:
        await app.type("3 }")
        assert "evaluated in" in app.text
        await app.type("} } } escape")
        assert "improved 1 arrow" in app.text
        assert len(re.findall(r"\* {2,}\S+ {2,}\*", app.main.table.canvas.text)) == 1


async def test_a_solved_table_does_not_turn_into_a_learner_by_a_step():
    solve().save("solved.npz")
    async with running(load=Path("solved.npz")) as app:
        await app.until(lambda: app.view.status == "opened")
        await app.type("3 ]")
        assert "has no steps" in app.told[-1]
        assert app.view.run.steps == 0


async def test_a_planner_and_a_learner_share_a_chart():
    async with running() as app:
        await app.type("v p")
        await app.train()
        assert "backups" in app.text
        await app.type("2 a a a a")
        assert "computing time" in app.main.training.border_subtitle
        await app.type("a d")
        assert "value iteration" in app.text


async def test_the_form_holds_a_policy_fixed_and_the_chart_is_of_the_error():
    async with running(
        Config(env="small-grid", gamma=1, algorithm="q-learning", steps=200_000)
    ) as app:
        await app.choose("policy")
        await app.type("right")
        await app.train()
        assert "-22" in app.main.table.canvas.text
        assert "exact values" in app.main.training.border_subtitle
        assert "return -18.29" in app.text


async def test_a_users_learner_has_its_settings_in_the_form_and_its_edits_count():
    write("set_value(agent, 0, 0, agent.own.pay)")
    async with running(Config(steps=100)) as app:
        await app.choose("algorithm")
        await app.type("enter")
        await app.enter("mine.py")
        await app.type("j enter")
        await app.enter("7")
        await app.train()
        assert app.view.run.table[0, 0] == 7
        write("set_value(agent, 0, 0, agent.own.pay + 1)")
        await app.train("t")
        assert app.view.run.table[0, 0] == 8
        write("set_value(agent, 99, 0, 1)")
        await app.type("t")
        await app.until(lambda: "line 4" in app.told[-1])
        await app.choose("algorithm")
        await app.type("u")
        assert "params" not in app.draft


async def test_a_learner_is_compiled_as_soon_as_it_is_chosen():
    write("set_value(agent, 0, 0, nothing)")
    async with running() as app:
        await app.train()
        app.propose(app.draft.merge(algorithm="mine.py"))
        await app.until(lambda: "does not compile" in "".join(app.told))


async def test_a_planner_cannot_be_taught():
    async with running() as app:
        await app.type("v P t")
        assert "no learner here" in app.told[-1]
        await app.type("down escape")
        assert app.view.run.method == "value iteration"


async def test_an_opened_run_goes_on_once_the_form_names_its_learner():
    train(write()).save("mine.npz")
    async with running(Config(), load=Path("mine.npz")) as app:
        await app.until(lambda: app.view.status == "opened")
        for key in "tc":
            await app.type(key)
            assert ("algorithm row" in app.told[-1], app.view.run.steps) == (True, 500)
        await app.choose("algorithm")
        await app.type("enter")
        await app.enter("mine.py")
        await app.train("+ + c")
        assert np.array_equal(app.view.run.table, train(write().merge(steps=1000)).q_table)


@pytest.mark.parametrize("world", [{}, {"env": "CliffWalking-v1"}, {"env": "gambler"}])
async def test_an_imported_policy_is_shown_replayed_and_explained(world, lake):
    np.save("policy.npy", solve(Config(**world)).q_table.argmax(axis=1))
    assert lake("show policy.npy", *(f"--{k}={v}" for k, v in world.items())).status == 0
    async with running(Config(**world), load=Path("policy.npy")) as app:
        await app.until(lambda: app.view.status == "opened")
        await app.type("4 n ] 3 a a a a i i y")
        assert "The best move is" in app.text
        assert not app.view.diagnoses
        assert app.view.run.state_values == pytest.approx(solve(Config(**world)).values, abs=1e-6)


async def test_the_fix_key_puts_an_imported_tables_columns_in_order():
    np.save("turned.npy", solve(Config(slippery=False)).q_table[:, ::-1])
    async with running(Config(slippery=False), load=Path("turned.npy")) as app:
        await app.until(lambda: app.view.diagnoses)
        await app.type("f")
        assert (app.view.run.curve[-1].success, app.view.run.steps) == (1, 0)
