import datetime
import json
from importlib.metadata import version

import jsonschema
import pytest
import yaml
from ray.serve._private.application_state import get_app_code_version

from cluster import render
from hopscout.deployments.entry import cluster_settings
from hopscout.errors import ConfigError
from hopscout.settings import Settings
from tests.cluster.manifests import Manifest

SCHEMA = render.HERE.parent.parent / "shared" / "specs" / "rayservice-v1.schema.json"


def test_the_committed_manifest_is_current_whatever_the_shell_holds(values, monkeypatch):
    monkeypatch.setenv("HOPSCOUT_SERVE__PORT", "9")
    assert render.MANIFEST.read_text() == Manifest(values).text, "run python -m cluster.render"


@pytest.mark.skipif(not SCHEMA.exists(), reason="needs KubeRay's schema, in ../shared/specs")
def test_the_rayservice_fits_kuberays_schema(values):
    def closed(node):  # Kubernetes drops an unknown field; here a misspelt one must fail
        return {"additionalProperties": False, **node} if isinstance(node.get("properties"), dict) else node

    validator = jsonschema.Draft4Validator(json.loads(SCHEMA.read_text(), object_hook=closed))
    manifest = Manifest(values)
    validator.validate(manifest.service)
    manifest.templates[1]["spec"]["nodeSelecter"] = {}
    assert not validator.is_valid(manifest.service)


def test_ray_knows_every_field_of_the_serve_part(values):
    manifest = Manifest(values)
    for part in (manifest.serve, manifest.serve.http_options, manifest.serve.logging_config, manifest.application):
        assert part.model_fields_set <= type(part).model_fields.keys()
    written = yaml.safe_load(manifest.service["spec"]["serveConfigV2"])
    assert manifest.serve.model_dump(mode="json", exclude_unset=True) == written
    assert manifest.cluster["rayVersion"].split(".")[:2] == version("ray").split(".")[:2]


def test_the_serve_part_builds_the_stages_as_the_settings_say(values):
    settings, deployments = Settings.load(render.SETTINGS), Manifest(values).deployments()
    assert deployments["gateway"].init_args[0] == settings
    assert {name: d.max_ongoing_requests for name, d in deployments.items()} == {
        name: stage.max_ongoing_requests for name, stage in settings.deployments
    }


def test_a_changed_setting_redeploys_the_application_on_the_same_cluster(values):
    before = Manifest(values)
    values["policy"]["date"] = datetime.date(2031, 2, 3)
    after = Manifest(values)
    assert get_app_code_version(after.application) != get_app_code_version(before.application)
    assert cluster_settings(after.application.args).policy.date == datetime.date(2031, 2, 3)
    assert after.cluster == before.cluster
    assert after.find("Job") == before.find("Job")


def test_new_bounds_replace_the_cluster_since_kuberay_would_not_pass_them_on(values):
    before = Manifest(values)
    values["deployments"]["policy"]["autoscaling"]["max_replicas"] = 20
    assert Manifest(values).templates != before.templates


def test_new_weights_get_a_new_job_and_pods_that_wait_for_it(values):
    before = Manifest(values)
    values["reranker"]["revision"] = "0" * 40
    after = Manifest(values)
    job = after.find("Job")
    *arguments, mark = job["spec"]["template"]["spec"]["containers"][0]["args"]
    assert job["metadata"]["name"] != before.find("Job")["metadata"]["name"]
    assert "0" * 40 in arguments and mark not in before.text
    gpu_pods = [t["spec"] for t in after.templates if "nvidia.com/gpu" in str(t["spec"]["containers"])]
    assert [mark in pod["initContainers"][0]["command"][-1] for pod in gpu_pods] == [True, True]


def test_every_pod_gets_the_secrets_by_reference_and_can_load_the_settings(values, monkeypatch, tmp_path):
    values["answer"] = {"url": "https://llm.example.com/v1", "model": "m", "api_key_env": "ANSWER_KEY"}
    manifest = Manifest(values)
    for template in manifest.templates:
        env = {entry["name"]: entry for entry in template["spec"]["containers"][0]["env"]}
        for name in ("OPENSEARCH_PASSWORD", "QDRANT_API_KEY", "ANSWER_KEY"):
            assert env[name] == {"name": name, "valueFrom": {"secretKeyRef": {"name": "hopscout-secrets", "key": name}}}
        assert env["HF_HUB_OFFLINE"]["value"] == "1"
        assert [name for name in env if name.startswith("HOPSCOUT_")] == ["HOPSCOUT_CONFIG"]
    file = tmp_path / env["HOPSCOUT_CONFIG"]["value"].rpartition("/")[2]
    file.write_text(manifest.find("ConfigMap")["data"][file.name])
    monkeypatch.setenv("HOPSCOUT_CONFIG", str(file))
    assert cluster_settings({}) == cluster_settings(manifest.application.args)


def test_every_pod_finds_the_tenants_file_the_audit_volume_and_redis(values):
    manifest = Manifest(values)
    auth = cluster_settings(manifest.application.args).auth
    for template in manifest.templates:
        container = template["spec"]["containers"][0]
        mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
        assert (mounts["tenants"], mounts["audit"]) == (str(auth.tenants_file.parent), str(auth.audit_dir.parent))
        [password] = [entry["valueFrom"] for entry in container["env"] if entry["name"] == auth.redis.password_env]
        assert password == manifest.cluster["gcsFaultToleranceOptions"]["redisPassword"]["valueFrom"]
    assert f"//{manifest.find('Service', 'redis')['metadata']['name']}:" in auth.redis.url


def test_only_labelled_clients_reach_the_api_on_whatever_port(values):
    values["serve"]["port"] = 8123
    manifest = Manifest(values)
    policy = manifest.find("NetworkPolicy", "hopscout")["spec"]
    for template in manifest.templates:
        assert policy["podSelector"]["matchLabels"].items() <= template["metadata"]["labels"].items()
        assert {"name": "serve", "containerPort": 8123} in template["spec"]["containers"][0]["ports"]
    admitted = [
        peer for rule in policy["ingress"] if rule.get("ports") in (None, [{"port": 8123}]) for peer in rule["from"]
    ]
    client = {"matchLabels": {"hopscout/client": "true"}}
    assert admitted == [{"podSelector": policy["podSelector"]}, {"namespaceSelector": client, "podSelector": client}]
    assert manifest.serve.http_options.port == 8123


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"policy": {"salt_secret": "hunter2"}}, "salt_secret"),
        ({"policy": {"kind": "context1"}}, "model_source"),
        ({"serve": {}}, "serve.host"),
        ({"text": {}, "deployments": {}}, "text.url"),
        ({"auth": {}}, "no authentication"),
        ({"auth": {"tenants_file": "/t.yaml"}}, "audit_dir"),
        ({"auth": {"tenants_file": "/t.yaml", "audit_dir": "/audit"}}, "redis.url"),
        ({"serach": {}}, "serach"),
        ({"deployments": {"reranker": {"num_gpus": 1, "accelerator_type": "H100"}}}, "reranker.*H100"),
        ({"deployments": {"gateway": {"num_cpus": 64}}}, "gateway"),
    ],
)
def test_settings_that_could_not_run_are_refused(values, change, message):
    with pytest.raises(ConfigError, match=message):
        Manifest(values | change)


def test_compose_publishes_on_loopback_and_points_at_its_own_stores(monkeypatch):
    services = yaml.safe_load((render.HERE / "compose.yaml").read_text())["services"]
    assert all(port.startswith("127.0.0.1:") for service in services.values() for port in service["ports"])
    for name, value in services["hopscout"]["environment"].items():
        monkeypatch.setenv(name, value)
    settings = Settings.load()
    for name, url in (("opensearch", settings.text.url), ("qdrant", settings.vectors.url)):
        assert url == f"http://{name}:{services[name]['ports'][0].rpartition(':')[2]}"
