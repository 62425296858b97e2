"""A private Ray cluster on this machine that serves the application, and connects to nothing else."""

import asyncio
import io
import logging
import math
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from hopscout.deployments.tuning import ONE_MACHINE_ENVIRONMENT, for_cores
from hopscout.errors import ConfigError, Unavailable
from hopscout.jobs.cluster import local_ray, private_environment
from hopscout.models.adapter import fetch_adapter, lora_arguments
from hopscout.models.hardware import usable_cores
from hopscout.models.prepared import prepare
from hopscout.service.assembly import check_before_serving, sole_writer_since, upgrade_stores
from hopscout.settings import Settings
from hopscout.stores.folder import DataFolder

logger = logging.getLogger(__name__)


@contextmanager
def local_service(settings: Settings, show_logs: bool = True) -> Iterator[str]:
    """Serves until the block ends, and yields the URL. Enter it before anything imports Ray."""
    with ExitStack() as cleanup:
        check_before_serving(settings)
        folder = cleanup.enter_context(_owned(settings.data_dir)) if settings.uses_data_folder else None
        host, port = settings.serve.host, _free_port(settings.serve.host, settings.serve.port)
        if sole_writer_since(settings, folder):  # an embedded index serves nothing until it is upgraded
            asyncio.run(upgrade_stores(settings))
        # Here, so that a download shows its progress and a bad model name fails at once.
        for embedder in (settings.embedder, *(each.embedder for each in settings.attached.values())):
            if embedder and embedder.url is None:
                prepare("embedder", embedder, settings.cache_dir)
        if settings.reranker.url is None:
            prepare("reranker", settings.reranker, settings.cache_dir)
        if settings.policy.vllm_in_cluster and (place := settings.policy.vllm.adapter):
            # Here too, since a replica's home folder holds no cloud credentials.
            lora_arguments(adapter := fetch_adapter(place, settings.cache_dir))
            settings = settings.replace(policy={"vllm": {"adapter": str(adapter)}})

        logger.info("Starting Ray Serve")
        cleanup.enter_context(_private_environment())
        node = {"num_cpus": _cpus_to_reserve(settings), "resources": _resources_asked_for(settings)}
        metrics_port = settings.observability.metrics_port
        until_ray_ends = cleanup.enter_context(ExitStack())
        cleanup.enter_context(local_ray(**node, _metrics_export_port=metrics_port, log_to_driver=show_logs))
        from ray import serve  # only now, while the workers start

        from hopscout.deployments import llm
        from hopscout.deployments.application import APPLICATION_NAME, build_application

        application = build_application(for_cores(settings, usable_cores()), sole_writer_since(settings, folder))
        if settings.policy.vllm_in_cluster:
            llm.require_gpus(settings.policy)
        quiet = {"log_level": "WARNING", "enable_access_log": False}
        logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.WARNING)
        serve.start(http_options={"host": host, "port": port}, logging_config=quiet)
        cleanup.callback(serve.shutdown)  # it closes the port first, where serve.delete leaves a proxy that answers 404
        # Serve ends by killing its controller, and Ray prints that as a failure. Logs go to stderr, and still show.
        cleanup.callback(until_ray_ends.enter_context, redirect_stdout(io.StringIO()))
        try:
            gateway = serve.run(application, name=APPLICATION_NAME)
        except RuntimeError as error:
            raise Unavailable(f"The service did not start: {str(error).strip().splitlines()[-1]}") from error
        cleanup.callback(_drain, gateway, settings.deployments.gateway.drain_s)
        url = _url(host, port)
        if folder:
            folder.announce(url)
        yield url


def _drain(gateway: Any, within_s: float) -> None:
    """Has every gateway refuse new requests, and waits for those under way."""
    from ray.exceptions import RayError
    from ray.serve.exceptions import RayServeException

    gateway._init(_run_router_in_separate_loop=True)  # the replicas' setting needs an event loop, and there is none
    try:
        gateway.broadcast("drain").results(timeout_s=within_s)
    except (TimeoutError, RayError, RayServeException) as error:
        logger.warning("Stopping before every request has ended (%s)", type(error).__name__)


@contextmanager
def _owned(data_dir: Path) -> Iterator[DataFolder]:
    folder = DataFolder(data_dir)
    try:
        yield folder
    finally:
        folder.release()


@contextmanager
def _private_environment() -> Iterator[None]:
    with private_environment():
        os.environ.update(ONE_MACHINE_ENVIRONMENT | os.environ)  # what the operator has set stands
        yield


def _free_port(host: str, port: int) -> int:
    """Returns `port` if it is free, or any free port for 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ConfigError(f"Cannot listen on {host}:{port}: {error.strerror}") from None


def _cpus_to_reserve(settings: Settings) -> int:
    """Returns the fewest CPUs that fit every replica, and the first workers too: Ray starts one for each CPU."""
    stages = settings.deployments.deployed().values()
    first_workers = len(stages) + 2  # with Serve's controller and its proxy
    return max(first_workers, math.ceil(sum(stage.num_cpus * stage.autoscaling.max_replicas for stage in stages)))


def _resources_asked_for(settings: Settings) -> dict[str, float]:
    """Gives this machine every custom resource that a stage asks for, so that a cluster's profile runs here."""
    return {name: 1000 for _, stage in settings.deployments for name in stage.resources}


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
