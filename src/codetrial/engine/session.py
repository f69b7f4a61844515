"""The ways into the one pipeline: `run`, `score`, `rescore` and resuming."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from codetrial.core.attempts import Answer, Attempt
from codetrial.core.errors import InputError, ModelRefusedSetup
from codetrial.core.options import Options
from codetrial.core.plans import Condition, Grading, Plan, Run
from codetrial.core.results import Summary
from codetrial.core.samples import Sample, read_samples
from codetrial.core.tasks import Suite, Task
from codetrial.engine import agent_plans, planning
from codetrial.engine.crews import Crew, level_for, open_crew, workshop_of
from codetrial.engine.dimensions import grade_dimension
from codetrial.engine.execution import Execution
from codetrial.engine.intake import take_in
from codetrial.engine.languages import needs_of
from codetrial.engine.observing import UNISOLATED, Observer
from codetrial.engine.replies import Models, Replies
from codetrial.engine.rows import attempt_rows, write_rows
from codetrial.engine.screening import Screener
from codetrial.engine.summary import summarise
from codetrial.store.store import Store
from codetrial.strategies.choosing import check_repositories
from codetrial.suites.choosing import TaskFinder, select_tasks


@dataclass(kw_only=True)
class Session:
    store: Store
    observer: Observer
    command: Sequence[str] = ()
    _began: float = field(default_factory=time.monotonic)

    def run(self, options: Options) -> Summary:
        options = replace(options, suite=options.suite or ("reliability",))
        conditions = planning.make_conditions(options)
        plan = planning.make_plan("run", options, conditions, self.command)
        suites = planning.load_suites(options)
        selected = select_tasks(suites, options.tasks, options.limit)
        with self._crew(plan, itertools.chain(*selected)) as crew:
            chosen = self._screener(plan, crew).choose(suites, selected, options)
            return self._start(self._with_tasks(plan, chosen, options), crew)

    def _with_tasks(
        self, plan: Plan, chosen: Sequence[tuple[Suite, list[Task]]], options: Options
    ) -> Plan:
        conditions = plan.conditions
        planning.require_references([task for _, tasks in chosen for task in tasks], conditions)
        if any(task.brief.source for _, tasks in chosen for task in tasks):
            for condition in conditions:
                check_repositories(condition.strategy, condition.tools)
        entries = [
            planning.enter_suite(suite, planning.with_perturbed(tasks, options), self.store)
            for suite, tasks in chosen
            if tasks
        ]
        if not entries:
            raise InputError(
                f"{options.suite[0]} has no tasks in this split. Choose another --variant."
            )
        attempts = sum(len(entry.tasks) for entry in entries) * len(conditions) * plan.samples
        return planning.with_tasks(plan, entries, attempts)

    def score(
        self,
        source: str,
        options: Options,
        samples: Iterable[Sample] | None = None,
        *,
        only: Sequence[str] = (),
    ) -> Summary:
        if len(options.suite) != 1:
            raise InputError(
                "name the one suite that the samples are for, such as --suite humaneval."
            )
        samples = read_samples(source) if samples is None else samples
        suite = planning.load_suites(options)[0]
        if only:
            finder = TaskFinder(suite)
            chosen = {finder.require(name).id for name in only}
            samples = (s for s in samples if (t := finder.find(s.task_id)) and t.id in chosen)
        return self.score_samples(samples, suite, options, source)

    def score_samples(
        self,
        samples: Iterable[Sample],
        suite: Suite,
        options: Options,
        label: str,
        adjust: Callable[[Grading], Grading] = lambda grading: grading,
    ) -> Summary:
        name = "standard input" if label == "-" else label.rstrip("/").rpartition("/")[2]
        plan = planning.make_plan("score", options, (Condition(model=name),), self.command)
        intake = take_in(samples, suite, self.store, extract=options.extract)
        if not intake:
            raise InputError("there are no samples to score.")
        for warning in intake.warnings():
            self.observer.warn(warning)
        with self._crew(plan, intake.tasks) as crew:
            suite, intake = self._screener(plan, crew).admit(suite, intake)
            entry = planning.enter_suite(suite, intake.tasks, self.store)
            plan = planning.with_tasks(
                replace(plan, grading=adjust(plan.grading)), [entry], len(intake)
            )
            return self._start(plan, crew, intake.attempts())

    def rescore(self, name: str, options: Options) -> Summary:
        """A new run, of the same answers. It keeps the old one's limits unless others are given."""
        old = self.store.find_run(name)
        plan = planning.make_plan("rescore", options, old.plan.conditions, self.command)
        before = old.plan.grading
        grading = replace(
            before,
            graders=plan.grading.graders or before.graders,
            cpu_seconds=plan.grading.cpu_seconds or before.cpu_seconds,
            memory_bytes=plan.grading.memory_bytes or before.memory_bytes,
        )
        plan = replace(
            plan,
            grading=grading,
            parent=old.id,
            unanswered_in=old.plan.unanswered_in,
            ks=plan.ks or old.plan.ks,
            samples=old.plan.samples,
        )
        suites = old.plan.suites
        if options.data or options.variant or options.suite:
            names = options.suite or tuple(entry.name for entry in suites)
            fresh = planning.load_suites(replace(options, suite=names))
            if len(fresh) != len(suites):
                raise InputError(
                    f"run {old.id} has {len(suites)} suites. Give --suite for each, in order."
                )
            suites = tuple(
                planning.enter_suite(
                    new, [planning.renewed(t, finder) for t in entry.tasks], self.store
                )
                for entry, new, finder in zip(suites, fresh, map(TaskFinder, fresh), strict=True)
            )
        stored = (outcome.attempt for _, outcome in self.store.outcomes(old))
        attempts = [
            each for each in stored if self.store.get(each.answer, Answer).status != "error"
        ]
        if missing := old.plan.attempts - len(attempts):
            plan = replace(plan, unanswered_in=old.id if old.plan.kind == "run" else None)
            note = (
                f"{missing} attempts of run {old.id} have no answer, and are left out. "
                f"`codetrial run --resume {old.id}` asks for them."
            )
            self.observer.warn(note)
            suites = tuple(replace(entry, notes=(*entry.notes, note)) for entry in suites)
        plan = planning.with_tasks(plan, suites, len(attempts))
        with self._crew(plan, (self.store.get(s.tasks[0].hash, Task) for s in suites)) as crew:
            return self._start(plan, crew, attempts)

    def resume(self, name: str, changes: dict[str, object]) -> Summary:
        """`changes` are to fields of the plan that cannot change a result."""
        run = self.store.find_run(name)
        with self.store.exclusively(run.id):
            # A run may have come from someone else, so its cluster is used only if named again.
            plan = replace(run.plan, sandbox=run.sandbox, **{"cluster": None} | changes)
            agent_plans.check_resumed(plan)
            run = replace(run, plan=plan)
            if changes:
                self.store.update_plan(run)
            with self._crew(plan) as crew:
                spent_usd = self.store.paid_usd(run.id) or 0.0
                return self._carry_out(plan, crew, lambda _: run, spent_usd)

    @contextlib.contextmanager
    def _crew(self, plan: Plan, tasks: Iterable[Task] = ()) -> Iterator[Crew]:
        level = plan.sandbox or level_for(tasks, self.observer.warn)
        with open_crew(replace(plan, sandbox=level), self.observer.warn) as crew:
            if crew.sandbox.level == "none":
                self.observer.warn(UNISOLATED)
            yield crew

    def _screener(self, plan: Plan, crew: Crew) -> Screener:
        return Screener(store=self.store, plan=plan, crew=crew, progress=self.observer.progress)

    def _start(self, plan: Plan, crew: Crew, attempts: Iterable[Attempt] = ()) -> Summary:
        def create(toolchain: str) -> Run:
            # Together, so that a run is never found without the samples that it is to grade.
            with self.store.together():
                run = self.store.add_run(plan, crew.sandbox.level, toolchain)
                held.enter_context(self.store.exclusively(run.id))
                for attempt in attempts:
                    self.store.add_attempt(run.id, attempt)
            return run

        with contextlib.ExitStack() as held:
            return self._carry_out(plan, crew, create, 0.0)

    def _carry_out(
        self, plan: Plan, crew: Crew, get_run: Callable[[str], Run], spent_usd: float
    ) -> Summary:
        toolchain = crew.prove(needs_of(plan, self.store))
        models = Models(plan, spent_usd)
        run = get_run(toolchain)
        self.observer.started(run.id)
        replies = Replies(self.store, run.id, models.by_name, cache=plan.cache)
        stopped = Execution(run, self.store, replies, crew, self.observer.progress).finish()
        workshop = workshop_of(crew, plan.grading)
        for name in plan.grading.graders:
            grade_dimension(name, run, self.store, workshop, self.observer.progress)
        lost_usd = models.lost_usd(self.store.paid_usd(run.id))
        self.store.add_sitting(run.id, time.monotonic() - self._began, lost_usd)
        if plan.out:
            write_rows(plan.out, attempt_rows(run, self.store))
        if isinstance(stopped, ModelRefusedSetup):
            raise stopped
        return summarise(run, self.store, str(stopped) if stopped else None, keep=True)
