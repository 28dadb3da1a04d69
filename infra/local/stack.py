"""The whole local stack."""

import json
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import LifoQueue
from typing import Any, Self

from moto.core.model_instances import reset_model_data
from moto.moto_api._internal.models import moto_api_backend

from infra.local.aws import LoopbackServer, Moto
from infra.local.gateway import Gateway
from infra.local.poller import Poller
from infra.local.provision import provision
from infra.local.resolve import Deployment
from infra.local.worker import InvocationError, Worker
from infra.loopback import stay_on_loopback
from pagepith.cloud.aws.clients import forget_clients
from pagepith.cloud.aws.messages import send_batch
from pagepith.cloud.aws.queues import depth
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.extraction.results import ResultStore

NAME = "pagepith"


class LocalStack:
    """While it is open, this process's AWS clients talk to it. Only one can be open at a time."""

    def __init__(
        self,
        parameters: Mapping[str, str] | None = None,
        *,
        ports: tuple[int, int] = (0, 0),
        concurrency: int = 1,
        logs: Path | None = None,
    ) -> None:
        self._parameters, self._ports, self._concurrency, self._logs = (
            parameters or {},
            ports,
            concurrency,
            logs,
        )
        self.moto = Moto()
        self.environment: dict[str, str] = {}
        """Added to every function's environment."""
        self.preload: str | None = None
        self.throttles: Callable[[Any], bool] = lambda event: False
        """Whether Lambda throttles an event, as it does when the account has no concurrency left."""
        self.workers: list[Worker] = []
        self._idle: dict[str, LifoQueue[Worker]] = {}
        self._polled: list[Poller] = []
        self._polling: list[Future[None]] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self.logs = self._logs or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            self.logs.mkdir(parents=True, exist_ok=True)
            gateway = Gateway(self.invoke)
            aws = LoopbackServer(self.moto, self._ports[0])
            cleanup.callback(_forget_everything)
            cleanup.callback(aws.stop)
            api = LoopbackServer(gateway, self._ports[1])
            cleanup.callback(api.stop)
            cleanup.callback(self._stop_workers)
            self.endpoint, self.api_url = aws.url, api.url
            stay_on_loopback(aws.url)
            forget_clients()
            self.deployment = Deployment(NAME, self._parameters, aws.url, api.url)
            provision(self.deployment, NAME)
            gateway.add_routes(self.deployment)
            self.stack = Stack.find(NAME)
            self.results = ResultStore.of(self.stack)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def function_environment(self, function: str) -> dict[str, str]:
        return {**self.deployment.named(function).properties["Environment"]["Variables"], **self.environment}

    def invoke(self, function: str, event: Any) -> Any:
        """Run an event in a warm worker if one is free. `function` is a logical ID."""
        if self.throttles(event):
            raise InvocationError("throttled")
        idle, limits = self._pool(function), self.deployment.named(function).properties
        worker = idle.get()
        try:
            return worker.invoke(event, limits["Timeout"], limits["MemorySize"])
        finally:
            idle.put(worker)

    def notify(self, function: str, event: Any, invoke: Callable[[str, Any], Any] | None = None) -> None:
        """An asynchronous invocation: three tries, and then the function's dead-letter queue."""
        for _ in range(3):
            with suppress(InvocationError):
                (invoke or self.invoke)(function, event)
                return
        if target := self.deployment.named(function).properties.get("DeadLetterConfig"):
            queue = self.deployment.named(target["TargetArn"])
            send_batch(self.deployment.queue_url(queue.name), [json.dumps(event)])

    def pollers(self, invoke: Callable[[str, Any], Any] | None = None) -> dict[str, Poller]:
        """One for each of the template's event source mappings, by its queue's logical ID."""
        pollers = {}
        for mapping in self.deployment.of_type("AWS::Lambda::EventSourceMapping"):
            queue = self.deployment.named(mapping.properties["EventSourceArn"])
            function = self.deployment.named(mapping.properties["FunctionName"]).logical_id
            url = self.deployment.queue_url(queue.name)
            pollers[queue.logical_id] = Poller(mapping, url, partial(invoke or self.invoke, function))
        return pollers

    def start_polling(self, *, leave: Collection[str] = ()) -> None:
        """Deliver messages in the background, except from the queues in `leave`."""
        self._polled = [poller for queue, poller in self.pollers().items() if queue not in leave]
        stopping = threading.Event()
        threads = self._cleanup.enter_context(ThreadPoolExecutor(len(self._polled) * self._concurrency))
        self._cleanup.callback(self.kill_workers)
        self._cleanup.callback(stopping.set)
        self._polling = [
            threads.submit(p.run, stopping) for p in self._polled for _ in range(self._concurrency)
        ]

    def backlog(self) -> int:
        for future in self._polling:
            if future.done():
                future.result()
        return sum(sum(depth(poller.queue_url)) for poller in self._polled)

    def wait_for_backlog(self, limit: int) -> int:
        while (backlog := self.backlog()) > limit:
            time.sleep(0.25)
        return backlog

    def drain(self, report: Callable[[int], object] = lambda backlog: None) -> None:
        """Wait for the polled queues to empty. A message may move between two reads, so read again."""
        empty = 0
        while empty < 3:
            backlog = self.backlog()
            report(backlog)
            empty = 0 if backlog else empty + 1
            time.sleep(0.5 if backlog else 0.05)

    def kill_workers(self) -> None:
        for worker in self.workers:
            worker.kill()

    def _stop_workers(self) -> None:
        for worker in self.workers:
            worker.stop()

    def _pool(self, function: str) -> LifoQueue[Worker]:
        with self._lock:
            if function not in self._idle:
                self._idle[function] = LifoQueue()
                handler = self.deployment.named(function).properties["Handler"]
                log = self.logs / f"{function}.log"
                for _ in range(self._concurrency):
                    self.workers.append(
                        Worker(handler, self.function_environment(function), log, self.preload)
                    )
                    self._idle[function].put(self.workers[-1])
            return self._idle[function]


def _forget_everything() -> None:
    moto_api_backend.reset()
    reset_model_data()
    stay_on_loopback()
    forget_clients()
