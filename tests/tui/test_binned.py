from tests.tui.driving import running
from tui_lake import Config


async def test_a_binned_world_is_trained_inspected_and_solved():
    async with running(Config(env="CartPole-v1", steps=3000)) as app:
        await app.train()
        assert app.view.run.curve[-1].low < app.view.run.curve[-1].high
        await app.type("3 y a 4")
        assert "CartPole 3x3x6x16" in app.text
        await app.type("1 v")
        await app.until(lambda: app.view.status == "solved")
        assert "on an estimated model" in app.text
