"""A person at the controls. Their moves go through the training loop, so the agent can learn."""

from dataclasses import dataclass, replace
from typing import cast

from tui_lake.analysis.scores import Score
from tui_lake.errors import InputError
from tui_lake.render.explanations.worked import WorkedStep
from tui_lake.render.run_view import RunView
from tui_lake.training.learner_engine import LearnerEngine
from tui_lake.training.run import Run
from tui_lake.training.starting import continued, run_from_table
from tui_lake.training.timeline import move_of
from tui_lake.worlds.episodes import Episode


@dataclass(frozen=True)
class Tally:
    episode: Episode
    agent: RunView
    score: Score
    teaching: bool = False
    worked: WorkedStep | None = None
    played: int = 0
    wins: int = 0
    total_reward: float = 0.0


def _has_a_learner(run: Run) -> bool:
    return run.engine.can_go and not run.config.plans


def _learning_copy(run: Run) -> Run:
    """Where there is no learner to take the moves, the usual one stands in."""
    if _has_a_learner(run):
        return continued(run)
    return run_from_table(run.config.request.without("algorithm", "params"), run.q_table)


class Game:
    def __init__(self, run: Run, seed: int) -> None:
        self.pupil = run
        """The run, or a copy of it that has learned from the player."""
        self._seed = seed
        self._walker = run
        self.tally = Tally(Episode(run.world, 0, []), RunView.of(run), run.score)
        self.restart(teaching=False)

    def restart(self, teaching: bool) -> Tally:
        """Unless the agent is being taught, the moves are made on a copy that is thrown away."""
        if teaching and not _has_a_learner(self.pupil):
            raise InputError(f"There is no learner here to teach: this is {self.pupil.method}.")
        self._seed += 1
        self._walker = _learning_copy(self.pupil)
        start = cast(LearnerEngine, self._walker.engine).begin_episode(self._seed)
        episode = Episode(self.pupil.world, start, [])
        self.tally = replace(self.tally, episode=episode, teaching=teaching, worked=None)
        return self.tally

    def move(self, action: int) -> Tally:
        tally, walker = self.tally, self._walker
        if tally.episode.ended:
            return self.restart(tally.teaching)
        before = walker.q_table.copy()
        report = cast(LearnerEngine, walker.engine).force(action)
        episode = replace(tally.episode, moves=[*tally.episode.moves, move_of(report)])
        tally = replace(tally, episode=episode)
        if tally.teaching:
            walker.origin = walker.engine.snapshot()  # No seed can bring these moves back.
            self.pupil = walker
            worked = WorkedStep.between(before, report, walker)
            tally = replace(tally, agent=RunView.of(walker), score=walker.score, worked=worked)
        if episode.ended:
            tally = replace(
                tally,
                played=tally.played + 1,
                wins=tally.wins + episode.succeeded,
                total_reward=tally.total_reward + episode.total_reward,
            )
        self.tally = tally
        return tally
