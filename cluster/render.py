"""Writes the Kubernetes manifest from the settings and the template: python -m cluster.render"""

import argparse
import hashlib
import json
import sys
from pathlib import Path
from string import Template
from typing import Any

import yaml
from pydantic import ValidationError

from cluster.capacity import set_bounds
from hopscout.deployments.application import APPLICATION_NAME
from hopscout.deployments.entry import build, require_servers
from hopscout.deployments.tuning import SERVE_ENVIRONMENT
from hopscout.errors import ConfigError, explain
from hopscout.settings import Settings
from hopscout.tenancy.exposure import require_authentication

HERE = Path(__file__).parent
SETTINGS = HERE.parent / "config" / "production.yaml"
TEMPLATE = HERE / "template.yaml"
MANIFEST = HERE / "manifest.yaml"

_HEADER = "# Written by `python -m cluster.render`. Edit the settings or cluster/template.yaml, never this file.\n"
_WEIGHTS = Path("/models")


def render(values: dict[str, Any], template: str) -> str:
    settings = _checked(values)
    models = _models(settings)
    mark = f"{_WEIGHTS}/ready-{_digest(models)}"
    text = Template(template).safe_substitute(
        serve_port=settings.serve.port, cache_dir=settings.cache_dir, weights_mark=mark
    )
    plan = json.loads(json.dumps(yaml.safe_load(text)))  # so that what anchors shared can be changed apart
    objects = plan["objects"]

    objects["settings"]["data"] = {"settings.yaml": _dump(values)}

    job = objects["weights_job"]
    job["spec"]["template"]["spec"]["containers"][0]["args"] = [*models, "--mark", mark]
    job["metadata"]["name"] += f"-{_digest(job['spec'])}"

    service = objects["service"]["spec"]
    service["serveConfigV2"] = _dump(_serve_config(values, settings))
    cluster = service["rayClusterConfig"]
    set_bounds(cluster["workerGroupSpecs"], settings)
    for group in [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]]:
        variables = group["template"]["spec"]["containers"][0]["env"]
        variables += [{"name": name, "value": value} for name, value in SERVE_ENVIRONMENT.items()]
        variables += _secrets(settings, cluster["authOptions"]["secretName"], {each["name"] for each in variables})

    for item in objects.values():
        item["metadata"]["namespace"] = plan["namespace"]
    return _HEADER + "---\n".join(_dump(item) for item in objects.values())


def _checked(values: dict[str, Any]) -> Settings:
    try:
        settings = Settings.model_validate(values)  # not load(): this shell's variables must not reach the manifest
    except ValidationError as error:
        raise ConfigError(f"Bad setting: {explain(error)}") from None
    require_servers(settings)
    if settings.api_key or settings.policy.salt_secret:
        raise ConfigError("Leave api_key and policy.salt_secret out: the manifest would show them")
    if "cache_dir" not in values:
        raise ConfigError("Set cache_dir: its default is a folder of this machine")
    if settings.serve.host not in ("0.0.0.0", "::") or not settings.serve.port:
        raise ConfigError("Set serve.host to 0.0.0.0 and serve.port to a fixed port, or nothing can reach the pods")
    require_authentication(settings)
    if settings.auth.tenants_file and not settings.auth.audit_dir:
        raise ConfigError("Set auth.audit_dir: its default is on a pod's own disk, and would be lost with the pod")
    if settings.auth.tenants_file and not settings.auth.redis.url:
        raise ConfigError("Set auth.redis.url, or each gateway would allow a tenant its whole quota")
    return settings


def _serve_config(values: dict[str, Any], settings: Settings) -> dict[str, Any]:
    # As arguments, because Serve rebuilds the application when they change, and never notices a ConfigMap.
    application = {"name": APPLICATION_NAME, "import_path": f"{build.__module__}:{build.__name__}", "args": values}
    return {
        "proxy_location": "EveryNode",
        "http_options": {"host": settings.serve.host, "port": settings.serve.port},
        # The access log would hold collections' names and documents' ids.
        "logging_config": {"encoding": settings.observability.log_format.upper(), "enable_access_log": False},
        "applications": [application],
    }


def _models(settings: Settings) -> list[str]:
    """The arguments of fetch_weights.py."""
    arguments = []
    for model in (settings.embedder, settings.reranker):
        if not Path(model.model).is_absolute():
            arguments += ["--cached", model.model, model.revision or "main"]
    if settings.policy.vllm_in_cluster:
        vllm = settings.policy.vllm
        if not vllm.model_source or _WEIGHTS not in Path(vllm.model_source).parents:
            raise ConfigError(f"Set policy.vllm.model_source to a folder under {_WEIGHTS}: the pods download nothing")
        revision = str(vllm.engine_args.get("revision") or "main")
        arguments += ["--folder", settings.policy.model_name, revision, vllm.model_source]
    return arguments


def _secrets(settings: Settings, secret: str, given: set[str]) -> list[dict[str, Any]]:
    endpoints = (settings.vectors, settings.policy, settings.answer)
    names = {settings.text.password_env, settings.auth.redis.password_env, *(each.api_key_env for each in endpoints)}
    return [
        {"name": name, "valueFrom": {"secretKeyRef": {"name": secret, "key": name}}}
        for name in sorted(filter(None, names - given))
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        if tag.endswith(":timestamp"):  # Serve's arguments are JSON, which has no dates
            tag = "tag:yaml.org,2002:str"
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, width=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=SETTINGS)
    parser.add_argument("--template", type=Path, default=TEMPLATE)
    parser.add_argument("--output", type=Path, default=MANIFEST)
    options = parser.parse_args()
    try:
        values = yaml.safe_load(options.config.read_bytes()) or {}
        options.output.write_text(render(values, options.template.read_text()))
    except (ConfigError, OSError, yaml.YAMLError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
