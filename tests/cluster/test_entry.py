import pickle

import pytest

from hopscout.deployments.entry import build, cluster_settings
from hopscout.errors import ConfigError

SERVERS = {"text": {"url": "http://text:9200"}, "vectors": {"url": "http://vectors:6333"}}


@pytest.mark.parametrize(
    ("args", "message"), [({}, "Set text.url and vectors.url:"), ({"text": SERVERS["text"]}, "Set vectors.url:")]
)
def test_embedded_stores_are_refused(args, message):
    with pytest.raises(ConfigError, match=message):
        build(args)


def test_a_stale_file_cannot_bring_back_a_removed_setting(tmp_path, monkeypatch):
    file = tmp_path / "settings.yaml"
    file.write_text(str(SERVERS | {"search": {"hits_shown": 3}}))
    monkeypatch.setenv("HOPSCOUT_CONFIG", str(file))
    assert cluster_settings({}).search.hits_shown == 3
    assert cluster_settings(SERVERS).search.hits_shown == 10


def test_what_travels_to_the_replicas_holds_no_store_secret(values, monkeypatch):
    monkeypatch.setenv("OPENSEARCH_PASSWORD", "hunter2")
    monkeypatch.setenv("QDRANT_API_KEY", "hunter2")
    assert b"hunter2" not in pickle.dumps(cluster_settings(values))


def test_service_links_pass_and_a_misspelt_variable_does_not(monkeypatch):
    monkeypatch.setenv("HOPSCOUT_REDIS_PORT_6379_TCP_ADDR", "10.0.0.1")
    monkeypatch.setenv("HOPSCOUT_SERVE_SVC_SERVICE_PORT_SERVE", "8000")
    build(SERVERS)
    monkeypatch.setenv("HOPSCOUT_TXET__URL", "http://text:9200")
    with pytest.raises(ConfigError, match="HOPSCOUT_TXET__URL"):
        build(SERVERS)
