"""`hopscout serve` and `hopscout demo`, as a user runs them, on a real Ray cluster."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import mcp
import psutil
import pytest

from hopscout import Client, DocumentNotFound, SearchAgent, demo
from tests.deployments.processes import eventually, replicas_in, started_in

pytestmark = pytest.mark.slow
COMMAND = [sys.executable, "-m", "hopscout"]
STAGES = {"gateway", "orchestrator", "policy", "bm25", "dense", "reranker", "writer"}


class Server:
    def __init__(self, folder):
        self.folder = folder
        # With a cache, a repeated question would not notice that the reranker is dead.
        self.environment = os.environ | {
            "HOPSCOUT_DATA_DIR": str(folder / "data"),
            "HOPSCOUT_SEARCH__CACHE_ENTRIES": "0",
        }
        with SearchAgent(data_dir=folder / "data") as agent:
            agent.ingest(demo.CORPUS, "harbour")
            self.in_process = {
                (question, effort): agent.search(question, "harbour", effort=effort, top_k=8).sources
                for question in demo.QUESTIONS
                for effort in ("fast", "standard", "thorough")
            }
        self.process = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0"], cwd=folder, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.url = self.process.stdout.readline().split()[-1]

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(90)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("serve"))
    yield server
    server.stop()


@pytest.fixture
def client(server):
    with Client(server.url) as client:
        yield client


def test_seven_deployments_serve_on_loopback(server):
    assert set(replicas_in(server.folder)) == STAGES
    port = httpx.URL(server.url).port
    listening = {c.laddr.ip for c in psutil.net_connections() if c.status == "LISTEN" and c.laddr.port == port}
    assert listening == {"127.0.0.1"}


def test_the_same_question_gives_the_same_sources_in_process_and_over_http(server, client):
    for (question, effort), sources in server.in_process.items():
        result = client.search(question, "harbour", effort=effort, top_k=8)
        assert (result.sources, result.degraded) == (sources, [])
        assert list(client.stream(question, "harbour", effort=effort, top_k=8))[-1].sources == sources


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_mcp_is_served_through_the_ingress(server, mode):
    async with mcp.Client(f"{server.url}/mcp", mode=mode) as tools:
        found = await tools.call_tool("search", {"query": demo.QUESTIONS[0], "collection": "harbour", "top_k": 8})
    expected = server.in_process[demo.QUESTIONS[0], "standard"]
    assert [source["chunk_id"] for source in found.structured_content["sources"]] == [s.chunk_id for s in expected]


@pytest.mark.parametrize("path", ["/", "/console/js/main.js"])
def test_the_console_is_served_through_the_ingress(server, path):
    assert (
        "default-src 'none'"
        in httpx.get(server.url + path, timeout=90).raise_for_status().headers["content-security-policy"]
    )


def test_other_processes_go_through_the_owner(server):
    def run(*arguments):
        return subprocess.check_output([*COMMAND, *arguments], env=server.environment, text=True)

    run("ingest", str(demo.CORPUS), "-c", "copy")
    assert len(json.loads(run("grep", "HV-2290", "-c", "copy", "--json"))["sources"]) == 2
    with SearchAgent(data_dir=server.folder / "data") as agent:
        assert agent.read("notice-fares", "copy").title == "Fares"


def test_eight_first_writes_at_once_and_awkward_ids(client):
    ids = ["a b/c#d?e=%2F", "..", "київ", *"vwxyz"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda id: client.add([{"id": id, "text": f"note {id}"}], "rush"), ids))
    assert [client.read(id, "rush").text for id in ids] == [f"note {id}" for id in ids]


def test_callers_that_hang_up_wedge_nothing_and_leave_no_half_of_a_write(server, client):
    for attempt in range(12):
        document = {"id": "draft", "text": "\n\n".join([f"Revision r{attempt}x of the plan. " * 30] * 3)}
        for route, body in (("left/documents", {"documents": [document]}), ("harbour/search", {"query": "ferry"})):
            with suppress(httpx.TimeoutException):
                httpx.post(f"{server.url}/v1/collections/{route}", json=body, timeout=0.03 * (attempt + 1))

    assert client.search(demo.QUESTIONS[0], "harbour").degraded == []
    with suppress(DocumentNotFound):
        assert len({source.version for source in client.grep("Revision", "left").sources}) <= 1


def test_with_the_reranker_killed_searches_go_on_and_it_comes_back(server, client):
    replicas_in(server.folder)["reranker"][0].kill()
    assert client.search(demo.QUESTIONS[1], "harbour", timeout_s=90).sources
    assert eventually(lambda: not client.search(demo.QUESTIONS[1], "harbour").degraded)


def test_on_sigterm_it_finishes_what_it_has_refuses_the_rest_and_frees_its_folder(server):
    def outcome(path="/readyz", body=None):
        try:
            reply = httpx.request("POST" if body else "GET", server.url + path, json=body, timeout=90)
        except httpx.TransportError:
            return "closed"
        if reply.status_code == 503 and reply.headers["retry-after"]:
            return reply.json()["error"]["code"]
        return reply.status_code

    question = {"query": demo.QUESTIONS[0], "effort": "thorough"}
    body, stopping = json.dumps(question).encode(), threading.Event()

    def slowly():
        yield body[:5]
        stopping.wait(90)
        yield body[5:]

    with ThreadPoolExecutor(1) as pool:
        route, headers = f"{server.url}/v1/collections/harbour/search", {"Content-Type": "application/json"}
        in_flight = pool.submit(httpx.post, route, content=slowly(), headers=headers, timeout=90)
        assert outcome("/v1/collections/harbour/search", question) == 200  # by now, the other has arrived
        server.process.send_signal(signal.SIGTERM)
        assert eventually(lambda: outcome() == "unavailable")
        stopping.set()
        outcomes = set()
        while server.process.poll() is None:
            outcomes |= {outcome(), outcome("/v1/collections/harbour/search", question)}

    assert in_flight.result().json()["sources"] and in_flight.result().json()["degraded"] == []
    assert outcomes <= {"unavailable", "closed"}
    assert server.stop() == 0
    assert started_in(server.folder) == []
    with SearchAgent(data_dir=server.folder / "data") as agent:
        assert agent.read("notice-fares", "harbour").title == "Fares"


def test_colocated_stages_store_and_find_the_same(server, tmp_path):
    environment = os.environ | {"HOPSCOUT_DATA_DIR": str(tmp_path / "data")}
    command = [*COMMAND, "serve", "--port", "0", "--colocate"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            with Client(process.stdout.readline().split()[-1]) as client:
                assert set(replicas_in(tmp_path)) == {"gateway", "orchestrator", "writer"}
                assert not client.ingest(demo.CORPUS, "harbour").failures
                for question in demo.QUESTIONS:
                    found = client.search(question, "harbour", top_k=8)
                    assert not found.degraded
                    assert [s.text for s in found.sources] == [s.text for s in server.in_process[question, "standard"]]
                checks = {check.part: check for check in client.doctor()}
                assert [check for check in checks.values() if not check.ok] == []
                assert "harbour" in checks["recall"].detail and "The reranker runs on" in checks["devices"].detail
        finally:
            process.terminate()


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        environment = os.environ | {"HOPSCOUT_DATA_DIR": str(tmp_path)}
        run = subprocess.run([*COMMAND, "serve", "--port", port], env=environment, capture_output=True, text=True)
    assert run.returncode == 2 and f"127.0.0.1:{port}" in run.stderr and "Traceback" not in run.stderr


def test_the_demo_answers_connects_to_loopback_alone_and_leaves_no_process(server, tmp_path):
    trace = tmp_path / "connections"
    # strace stops a thread at every system call until it makes a traced one. Each begins with set_robust_list.
    calls = "trace=connect,set_robust_list"
    strace = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", trace] if shutil.which("strace") else []

    output = subprocess.check_output([*strace, *COMMAND, "demo"], cwd=tmp_path, text=True, timeout=400)

    assert "Kvitnes, above" in " ".join(output.split()) and "Approved by Ingrid Solbakken" in " ".join(output.split())
    assert started_in(tmp_path) == [] and "ServeController" not in output
    if not strace:
        pytest.skip("strace is not installed, so the demo's connections were not checked")
    addresses = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', trace.read_text()))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
