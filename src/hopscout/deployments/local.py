"""A private Ray cluster on this machine that serves the application, and connects to nothing else."""

import logging
import math
import os
import secrets
import signal
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hopscout.assembly import sole_writer_since
from hopscout.errors import ConfigError, Unavailable
from hopscout.models.prepared import prepare
from hopscout.settings import Settings
from hopscout.stores.folder import DataFolder

logger = logging.getLogger(__name__)

_OBJECT_STORE_BYTES = 512 * 1024 * 1024
_RAY_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or Ray swaps 127.0.0.1 for the outward address
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",  # the models may share a GPU without reserving it
    "PYTHONWARNINGS": "ignore:This API is deprecated",  # Serve's own use of Ray's
    # On a busy machine, the defaults warn of a slow network and of a cluster that is too small.
    "RAY_SERVE_SLOW_STARTUP_WARNING_S": "300",
    "RAY_SERVE_QUEUE_LENGTH_RESPONSE_DEADLINE_S": "1",
    "VLLM_HOST_IP": "127.0.0.1",  # or vLLM probes for an outward address
    "RAY_AUTH_MODE": "token",  # replicas listen for gRPC on every interface
}


@contextmanager
def local_service(settings: Settings, show_logs: bool = True) -> Iterator[str]:
    """Serves until the block ends, and yields the URL. Enter it before anything imports Ray."""
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(_owned(settings.data_dir)) if settings.uses_data_folder else None
        host, port = settings.serve.host, _free_port(settings.serve.host, settings.serve.port)
        # Here, so that a download shows its progress and a bad model name fails at once.
        prepare("embedder", settings.embedder, settings.cache_dir)
        prepare("reranker", settings.reranker, settings.cache_dir)

        logger.info("Starting Ray Serve")
        cleanup.enter_context(_private_environment())
        import ray
        from ray import serve

        from hopscout.deployments import llm
        from hopscout.deployments.application import APPLICATION_NAME, build_application

        application = build_application(settings, sole_writer_since(settings, folder))
        on_terminate = signal.getsignal(signal.SIGTERM)
        cleanup.callback(ray.shutdown, wait_for_processes=True)
        ray.init(
            address="local",
            _node_ip_address="127.0.0.1",
            num_cpus=_cpus_to_reserve(settings),
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            resources=_resources_asked_for(settings),
            _metrics_export_port=settings.observability.metrics_port,
            logging_level=logging.ERROR,
            log_to_driver=show_logs,
        )
        signal.signal(signal.SIGTERM, on_terminate)  # Ray's own handler would exit without our cleanup
        if settings.policy.vllm_in_cluster:
            llm.require_gpus(settings.policy)
        quiet = {"log_level": "WARNING", "enable_access_log": False}
        logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.WARNING)
        serve.start(http_options={"host": host, "port": port}, logging_config=quiet)
        cleanup.callback(serve.delete, APPLICATION_NAME)  # lets replicas drain; serve.shutdown reports a false error
        try:
            serve.run(application, name=APPLICATION_NAME)
        except RuntimeError as error:
            raise Unavailable(f"The service did not start: {str(error).strip().splitlines()[-1]}") from error
        url = _url(host, port)
        if folder:
            folder.announce(url)
        yield url


@contextmanager
def _owned(data_dir: Path) -> Iterator[DataFolder]:
    folder = DataFolder(data_dir)
    try:
        yield folder
    finally:
        folder.release()


@contextmanager
def _private_environment() -> Iterator[None]:
    """A Ray head asks cloud metadata addresses who hosts it, unless its home folder holds this file."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="hopscout-home-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        os.environ.setdefault("HF_HOME", str(caches / "huggingface"))
        os.environ.setdefault("VLLM_CACHE_ROOT", str(caches / "vllm"))
        os.environ.setdefault("PYTHONUSERBASE", site.getuserbase())
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # it doubles every replica's start
        os.environ.update(
            _RAY_ENVIRONMENT, HOME=home, RAY_AUTH_TOKEN=before.get("RAY_AUTH_TOKEN") or secrets.token_hex(32)
        )
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def _free_port(host: str, port: int) -> int:
    """`port` itself, or any free one for 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ConfigError(f"Cannot listen on {host}:{port}: {error.strerror}") from None


def _cpus_to_reserve(settings: Settings) -> int:
    """Ray's CPUs are only bookkeeping, and it starts an idle worker for each."""
    return max(1, math.ceil(sum(s.num_cpus * s.autoscaling.max_replicas for _, s in settings.deployments)))


def _resources_asked_for(settings: Settings) -> dict[str, float]:
    """A profile written for a cluster names its node groups by these. Here one machine plays them all."""
    return {name: 1000 for _, stage in settings.deployments for name in stage.resources}


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
