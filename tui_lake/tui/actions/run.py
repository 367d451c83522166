"""Training, solving and pinning."""

from tui_lake.text import count
from tui_lake.tui.shell import GETTING_READY, InShell


class RunActions(InShell):
    def action_train(self) -> None:
        draft = self.shell.draft
        self.shell.do(
            lambda bench: bench.train(draft),
            lambda notes: self.shell.tell(*notes),
            busy=GETTING_READY,
        )

    def action_pause(self) -> None:
        self.shell.do(lambda bench: bench.pause_or_resume())

    def action_stop(self) -> None:
        self.shell.worker.cancel()
        self.shell.do(lambda bench: bench.stop())

    def action_train_on(self) -> None:
        self.shell.do(lambda bench: bench.train_on(), busy=GETTING_READY)

    def action_faster(self) -> None:
        self.shell.do(lambda bench: bench.change_speed(1))

    def action_slower(self) -> None:
        self.shell.do(lambda bench: bench.change_speed(-1))

    def action_fix(self) -> None:
        shell, view = self.shell, self.shell.view
        if not view or not view.diagnoses:
            return shell.tell("There is no diagnosis to act on.")
        remedy = view.diagnoses[0].remedy
        if remedy.by_hand:
            return shell.tell(f"That is for you to do: {remedy.label}.")
        shell.propose(remedy.apply(shell.draft))
        if remedy.rescores or remedy.columns:
            return shell.do(lambda bench: bench.rescore(remedy), busy=GETTING_READY)
        if not remedy.changes and not remedy.resets:
            return self.action_train_on()
        if view.run.plan:
            return self._plan(view.run.config.algorithm)
        return self._plan("value-iteration") if view.status == "solved" else self.action_train()

    def action_branch(self) -> None:
        draft = self.shell.draft
        self.shell.do(lambda bench: bench.branch(draft), busy=GETTING_READY)

    def action_bring_back(self) -> None:
        self.shell.do(lambda bench: bench.bring_back(), self.shell.propose)

    def action_value_iteration(self) -> None:
        self._plan("value-iteration")

    def action_policy_iteration(self) -> None:
        self._plan("policy-iteration")

    def action_pin(self) -> None:
        key = self.shell.keys.shown("tools.compare")
        self.shell.do(
            lambda bench: bench.pin(),
            lambda n: self.shell.tell(f"{count(n, 'run')} pinned. Train another; {key} compares."),
        )

    def action_unpin(self) -> None:
        self.shell.do(lambda bench: bench.unpin())

    def _plan(self, method: str) -> None:
        draft = self.shell.draft
        self.shell.do(lambda bench: bench.plan(draft, method), busy=GETTING_READY)
