"""A caller's messages become tasks for a signer, and the finished tasks become results."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn, TypeVar

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import PublicKey
from cruet.crypto.verifier import Verifier
from cruet.device.checks import randomness
from cruet.device.hashing import MessageHash
from cruet.device.parts import Settings, Signer
from cruet.device.reports import Reports
from cruet.device.tasks import HashOn, Message, Result, SigningKey, SignOptions, Task
from cruet.device.turns import Turns
from cruet.typecheck import type_check

_Given = TypeVar("_Given")

_check_message = type_check("message", Message)
_check_signature = type_check("signature", bytes)


class Messages:
    """Each step takes a turn, and a wait for a message takes none."""

    def __init__(self, settings: Settings, turns: Turns, reports: Reports, signer: Signer) -> None:
        self._settings, self._turns, self._reports, self._signer = settings, turns, reports, signer

    def sign(
        self,
        key: SigningKey,
        messages: Iterable[Message],
        options: SignOptions,
        blame: Callable[[SigningKey, PublicKey], NoReturn],
    ) -> Iterator[Result]:
        """With `options.public` each signature is verified, and an invalid one goes to `blame`."""
        algorithm, public = key.algorithm, options.public
        verifier = Verifier(public) if public else None

        def task_for(message: Message) -> Task:
            fixed = randomness("random string", options.random, algorithm.sign_random_bytes)
            task = self._task("sign", algorithm, message, fixed)
            task.hash = MessageHash(algorithm) if public else None
            return task

        def verified(task: Task) -> Task:
            message, signature = task.hash, task.signature
            task.hash = None  # a batch may keep the task for long
            if verifier and message and signature and not message.verify(verifier, signature):
                blame(key, verifier.key)
            return task

        return self._results(
            messages, task_for, lambda tasks: map(verified, self._signer.sign(key, tasks, options))
        )

    def verify(
        self, key: PublicKey, signed: Iterable[tuple[Message, bytes]], hash_on: HashOn
    ) -> Iterator[Result]:
        return self._results(
            signed,
            lambda pair: self._task("verify", key.algorithm, *pair),
            lambda tasks: self._signer.verify(key, tasks, hash_on),
        )

    def _task(self, op: str, algorithm: Algorithm, message: Message, fixed: bytes) -> Task:
        _check_message(message)
        _check_signature(fixed)
        report = self._reports.start(op, algorithm, allow_broken=True)
        return Task(message, bytes(fixed), report, self._settings.progress, self._turns)

    def _results(
        self,
        given: Iterable[_Given],
        task_for: Callable[[_Given], Task],
        work: Callable[[Iterator[Task]], Iterator[Task]],
    ) -> Iterator[Result]:
        """If `given` fails, the messages before that point still get their results."""
        failures: list[Exception] = []

        def tasks() -> Iterator[Task]:
            try:
                is_ready = isinstance(given, list | tuple)
                yield from map(task_for, given if is_ready else self._turns.between(iter(given)))
            except Exception as failure:
                failures.append(failure)

        def results() -> Iterator[Result]:
            ended = 0.0
            for task in work(tasks()):
                # Tasks overlap, so each is timed from the end of the one before, if that is later.
                task.report.started = max(task.report.started, ended)
                self._reports.finish(task.report)
                yield Result(task.report, task.signature, task.error)
                ended = time.perf_counter()
            if failures:
                raise failures.pop()

        return self._turns.within(results())


def only(results: Iterator[Result]) -> Result:
    """The result of a lone message, whose failure is the call's."""
    (result,) = results
    if result.error:
        raise result.error
    return result
