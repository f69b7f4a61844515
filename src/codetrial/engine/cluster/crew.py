"""The driver's side: hands work to the actors, and gives a lost actor's work to another."""

import contextlib
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from msgspec.msgpack import decode, encode

from codetrial.core.attempts import Answer, Grade
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.plans import Grading, Plan
from codetrial.core.tasks import Task
from codetrial.engine import own_code
from codetrial.engine.cluster import batching
from codetrial.engine.cluster.connection import connected
from codetrial.engine.cluster.node import Node, Proof
from codetrial.engine.crews import workshop_of
from codetrial.engine.languages import Needs
from codetrial.graders import tests
from codetrial.sandbox.jobs import Execution, Job, Program, Sandbox, Service
from codetrial.sandbox.router import Bound

T = TypeVar("T")
_DEPTH = 2
"""An actor has its next answers waiting, so that it is not idle for a round trip."""
_TRIES = 3
"""An answer that is on so many actors as they die may be the cause, and is not sent again."""
_PROOF_SECONDS = 300
_MOST_FOR_BATCHES = 512
"""Each answer that is out has a thread of the driver's."""


class _Order(NamedTuple):
    name: str
    task: Task
    work: bytes


@dataclass(eq=False)
class _Actor:
    handle: Any
    node: str
    tasks: set[str] = field(default_factory=set)

    def grade(self, orders: list[_Order]) -> list[Grade]:
        """Of the first one or more."""
        import ray

        def ask(tasks: dict[str, Task]) -> list[Grade]:
            self.tasks.update(tasks)
            works = [(order.name, order.work) for order in orders]
            return decode(ray.get(self.handle.grade.remote(encode(tasks), works)), type=list[Grade])

        new = {order.name: order.task for order in orders if order.name not in self.tasks}
        return ask(new) or ask({orders[0].name: orders[0].task})


@contextlib.contextmanager
def open_cluster(plan: Plan, warn: Callable[[str], None]) -> Iterator["ClusterCrew"]:
    assert plan.cluster
    with connected(plan.cluster, plan.workers):
        import ray

        actors = list(_start_actors(plan.sandbox, plan.workers))
        try:
            with contextlib.closing(ClusterCrew(actors, warn)) as crew:
                yield crew
        finally:
            for actor in actors:
                ray.kill(actor.handle)


def _start_actors(level: str | None, most: int | None) -> Iterator[_Actor]:
    """One for each CPU that is free, spread over the nodes."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    nodes = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
    cpus = [int(node["Resources"].get("CPU", 0)) for node in nodes]
    free = max(1, int(ray.available_resources().get("CPU", 0)))
    places = sorted((place, at) for at, count in enumerate(cpus) for place in range(count))
    places = places[: most or free]
    counts = Counter(at for _, at in places)
    remote = ray.remote(Node)
    for place, at in places:
        where = NodeAffinitySchedulingStrategy(nodes[at]["NodeID"], soft=False)
        actor = remote.options(num_cpus=1, scheduling_strategy=where)
        name = f"{nodes[at]['NodeManagerAddress']} ({nodes[at]['NodeID'][:8]})"
        yield _Actor(actor.remote(level, place, counts[at]), name)


class ClusterCrew:
    """A Crew, and its own Sandbox."""

    def __init__(self, actors: list[_Actor], warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._lock = threading.Lock()
        self._alive = set(actors)
        self._idle: queue.SimpleQueue[_Actor | None] = queue.SimpleQueue()
        self._code = own_code.of_grading()
        self.level = ""
        self.prove({})
        self.size = _DEPTH * len(self._alive)
        self.at_once = max(self.size, min(batching.LARGEST * self.size, _MOST_FOR_BATCHES))
        self._batcher = batching.Batcher(self._grade_some, self.size)
        for actor in actors * _DEPTH:
            self._idle.put(actor)

    @property
    def sandbox(self) -> Sandbox:
        return self

    def prove(self, needs: Needs) -> str:
        """Only actors that pass, and agree with most others, go on to take work."""
        proofs = self._proofs(needs)
        sound = Counter(proof for proof in proofs.values() if not proof.fault)
        best = sound.most_common(1)[0][0] if sound else None
        faults = {
            f"node {actor.node}: {proof.fault or f'it has {proof.toolchain}, at {proof.level}'}"
            for actor, proof in proofs.items()
            if proof != best
        }
        if best is None:
            causes = "\n  ".join(sorted(faults)) or "it has no node with a CPU"
            raise SandboxError(f"no node of the cluster can take work.\n  {causes}")
        for fault in sorted(faults):
            self._warn(f"leaving out {fault}. The others have {best.toolchain}, at {best.level}.")
        self._alive = {actor for actor, proof in proofs.items() if proof == best}
        self.level = best.level
        return best.toolchain

    def _proofs(self, needs: Needs) -> dict[_Actor, Proof]:
        import ray

        asked = {actor: actor.handle.prove.remote(self._code, needs) for actor in self._alive}
        if asked:
            ray.wait(list(asked.values()), num_returns=len(asked), timeout=_PROOF_SECONDS)
        proofs = {}
        for actor, answer in asked.items():
            try:
                proofs[actor] = decode(ray.get(answer, timeout=0), type=Proof)
            except ray.exceptions.GetTimeoutError:
                proofs[actor] = Proof(fault="it has no CPU free, or is too slow to start")
            except ray.exceptions.RayError as error:
                said = str(error).strip().rpartition("\n")[2]
                proofs[actor] = Proof(fault=f"codetrial does not start there ({said})")
        return proofs

    def circumstances(self, task: Task, grading: Grading) -> None:
        """What is installed on each node is not known closely enough to cache a verdict by."""

    def grade(self, name: str, task: Task, answer: Answer, grading: Grading) -> Grade:
        # A repository's files are in the driver's cache, so each job carries them.
        if task.brief.source:
            return tests.grade(task, answer, workshop_of(self, grading))
        return self._batcher.ask(_Order(name, task, encode((answer, grading))))

    def close(self) -> None:
        """What still waits ends as an error, and no longer calls on Ray."""
        self._alive = set()
        self._idle.put(None)
        self._batcher.close()

    def _grade_some(self, orders: list[_Order], tries: int = _TRIES) -> list[Grade]:
        alone = len(orders) == 1
        try:
            return self._on_an_actor(lambda actor: actor.grade(orders), tries if alone else 1)
        except SandboxError as error:
            if alone:
                return [Grade(status="error", detail=str(error))]
        # Any of them may be the cause, so each now goes by itself.
        return [self._grade_some([order], tries - 1)[0] for order in orders]

    def run(self, job: Job) -> dict[str, Execution]:
        import ray

        reply = self._on_an_actor(lambda actor: ray.get(actor.handle.run.remote(encode(job))))
        return decode(reply, type=dict[str, Execution])

    def start(self, program: Program, environment: Environment | None = None) -> Service:
        raise SandboxError("a long-lived program cannot be reached across a cluster")

    def within(self, environment: Environment) -> Sandbox:
        return Bound(self, environment)

    def _on_an_actor(self, work: Callable[[_Actor], T], tries: int = _TRIES) -> T:
        import ray

        for _ in range(tries):
            actor = self._take()
            try:
                return work(actor)
            except ray.exceptions.RayTaskError as error:
                raise SandboxError(f"node {actor.node}: {error.cause}") from None
            except ray.exceptions.RayError:
                self._lose_node_of(actor)
            finally:
                self._idle.put(actor)
        raise SandboxError(f"{_TRIES} nodes were lost while they had this answer")

    def _take(self) -> _Actor:
        while (actor := self._idle.get()) is not None:
            if actor in self._alive:
                return actor
        self._idle.put(None)
        raise SandboxError("every worker of the cluster is lost")

    def _lose_node_of(self, actor: _Actor) -> None:
        """Its neighbours are asked at once, or each would cost an answer one of its tries."""
        import ray

        with self._lock:
            if actor not in self._alive:
                return
            lost = {actor}
            for other in [each for each in self._alive - lost if each.node == actor.node]:
                try:
                    ray.get(other.handle.__ray_ready__.remote(), timeout=1)
                except ray.exceptions.GetTimeoutError:
                    pass
                except ray.exceptions.RayError:
                    lost.add(other)
            self._alive = self._alive - lost
            self._warn(f"lost {len(lost)} of the workers, on node {actor.node}. The rest go on.")
            if not self._alive:
                self._idle.put(None)
