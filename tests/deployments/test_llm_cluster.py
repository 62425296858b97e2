"""context1 through Serve, on three replicas of the stand-in engine with the real deployment's options and router."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from hopscout import Client
from tests.policies.models import long_reports

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("llm")


@pytest.fixture(scope="module")
def client(folder):
    settings = {
        "data_dir": str(folder / "data"),
        "serve": {"port": 0},
        "policy": {"kind": "context1", "timeout_s": 120},
        "search": {"timeout_s": 300},
        "deployments": {"policy": {"autoscaling": {"min_replicas": 3, "max_replicas": 3}}},
    }
    (folder / "settings.yaml").write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-m", "tests.standins.cluster", folder / "settings.yaml"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with (
        subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as serving,
        Client(serving.stdout.readline().strip()) as client,
    ):
        client.add(long_reports(200), "reports")
        client.add([{"id": n, "text": f"Pier {n} is where boat {n + 1} lies."} for n in range(5)], "piers")
        yield client


def turns_logged(folder):
    return [json.loads(line) for line in (folder / "turns.jsonl").read_text().splitlines()]


def test_twenty_turns_cross_both_limits_prune_and_end(client, folder):
    result = client.search("ferry report", "reports", trajectory=True)

    assert (result.policy, result.turns, result.stop_reason, result.degraded) == ("context1", 20, "finished", [])
    assert len(result.sources) == 3 and result.pruned_docs > 0
    assert len(result.trajectory[0].steps) == 2
    assert any("over its limit" in (step.error or "") for turn in result.trajectory for step in turn.steps)
    turns = [turn for turn in turns_logged(folder) if turn["question"] == "ferry report"]
    assert len(turns) == 21
    assert 24_576 < max(turn["prompt"] for turn in turns) <= 32_768
    assert {turn["reminded"] for turn in turns if turn["prompt"] > 16_384} == {True}
    assert {turn["reminded"] for turn in turns if turn["prompt"] < 16_300} == {False}


def test_turns_stay_on_their_rollouts_replica(client, folder):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda n: client.search(f"pier {n}", "piers"), range(50)))

    assert all(result.policy == "context1" and not result.degraded for result in results)
    rollouts = defaultdict(list)
    for turn in turns_logged(folder):
        if turn["question"].startswith("pier"):
            rollouts[turn["rollout"]].append(turn["replica"])
    stayed = [replica == first for first, *later in rollouts.values() for replica in later]
    assert (len(rollouts), len(stayed)) == (50, 100)
    assert sum(stayed) >= 95
    assert len({replicas[0] for replicas in rollouts.values()}) == 3


def test_a_refusal_in_the_replica_falls_back_to_scout(client):
    result = client.search("refuse", "piers")

    assert result.policy == "scout" and result.degraded


def test_a_turn_whose_replica_dies_is_asked_again(client, folder):
    result = client.search("crash", "piers")

    assert (folder / "crashed").exists()
    assert (result.policy, result.degraded) == ("context1", [])
