"""`train sft` and `train rl` with tiny random models, through the real loop, tools and stores."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml
from starlette.responses import PlainTextResponse

from hopscout import Settings
from hopscout.errors import InvalidInput, Unavailable
from hopscout.evaluation.setups import PolicySetup
from hopscout.sdk import portal
from hopscout.train import on_ray
from hopscout.train.demonstrations import read_demonstrations
from hopscout.train.formats import ChatFormat
from hopscout.train.output import Output
from hopscout.train.rollouts import SampleRequest
from hopscout.train.rows import Row
from hopscout.train.run import Request, run
from tests.batch.conftest import write_lines
from tests.evaluation.conftest import _cli, cli  # noqa: F401
from tests.serving import listening
from tests.standins import training, vllm
from tests.standins.batching import swap_in_models
from tests.standins.brains import HARMONY, Calls, ranked, read_harmony, scripted

pytestmark = pytest.mark.slow

DOCUMENTS = [
    {"_id": "ferry", "title": "Skarvoy ferry", "text": "The Skarvoy ferry is run by Liv Holm. <|end|>"},
    {"_id": "tug", "title": "Tug", "text": "The tug is rusty.\n\n  12,5 % é 日本語 <filename> 🚢\t"},
    {"_id": "liv", "title": "Liv Holm", "text": "Liv Holm was born in Bergen."},
]
QUESTIONS = [f"Where is the {who} of the Skarvoy ferry from?" for who in ("captain", "skipper", "master", "pilot")]
STEPS = 2


@dataclass
class Site:
    folder: Path
    model: Path

    def settings(self, **changes):
        train = {"held_out": 0, "lora_rank": 2, "rl": {"batch_size": 1, "group_size": 3, "learning_rate": 0.01}}
        train["seed"] = 6  # with which each step has a group of unequal rewards
        train["bfloat16"] = False  # so that gradients can be compared
        given = {"data_dir": self.folder / "data", "train": train}
        given["policy"] = {"prompts_file": self.folder / "prompts.yaml", "date": "2026-01-02"}
        (config := self.folder / "config.yaml").write_text(json.dumps(given, default=str))
        return Settings.load(config, **changes)

    def train(self, method, name, settings=None, **options):
        from contextlib import nullcontext

        options = {"model": str(self.model), "max_steps": STEPS, **options}
        request = Request(method, self.folder / "tasks", None, output=self.folder / name, **options)
        summary = run(request, settings or self.settings(), lambda: nullcontext(lambda report: None))
        return Output(request.output), summary


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    import torch

    folder, threads = tmp_path_factory.mktemp("training"), torch.get_num_threads()
    (tasks := folder / "tasks").mkdir()
    write_lines(tasks / "corpus.jsonl", DOCUMENTS)
    write_lines(tasks / "queries.jsonl", [{"_id": n, "text": q, "answer": "Bergen"} for n, q in enumerate(QUESTIONS)])
    (tasks / "qrels.tsv").write_text("".join(f"{n}\t{id}\t1\n" for n in range(4) for id in ("ferry", "liv")))
    (folder / "prompts.yaml").write_text("instructions: Find the documents.")
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RAY_ADDRESS", raising=False)
        swap_in_models(patch.setattr)
        yield Site(folder, training.tiny_gpt_oss(folder / "tiny"))
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def reinforced(site):
    """An uninterrupted run of one worker, with what its first step sampled and trained on, and that step's gradient."""
    from hopscout.train import local_sampler, loss, trainer

    seen = SimpleNamespace(samples=[], rows=[], gradients=[])
    sample, add, total = local_sampler.LocalSampler.sample, loss.Backward.add, trainer._Trainer._sum_gradients

    async def sampling(self, request):
        reply = await sample(self, request)
        if not seen.rows:
            seen.samples.append((request, reply))
        return reply

    def summing(self):
        total(self)
        seen.gradients.append([each.grad.clone() for each in self._student.parameters])

    with pytest.MonkeyPatch.context() as patch:
        training.steer(patch.setattr)
        patch.setattr(local_sampler.LocalSampler, "sample", sampling)
        patch.setattr(loss.Backward, "add", lambda self, rows: (seen.rows.append(rows), add(self, rows)))
        patch.setattr(trainer._Trainer, "_sum_gradients", summing)
        seen.output, _ = site.train("rl", "rl")
    return seen


def adapted(site, adapter):
    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    return PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(site.model), adapter, is_trainable=True)


def plain_logprobs(model, ids, positions):
    """One whole forward pass by transformers alone, with no cache."""
    import torch

    logits = model(input_ids=torch.tensor([ids]), logits_to_keep=torch.tensor(positions) - 1).logits[0]
    return logits.log_softmax(-1)[range(len(positions)), [ids[at] for at in positions]]


def weights(folder):
    import torch
    from safetensors.torch import load_file

    return torch.cat([each.flatten() for _, each in sorted(load_file(folder / "adapter_model.safetensors").items())])


def test_the_ids_trained_on_are_those_sampled_under_the_same_prompts_across_a_prune(site, reinforced):
    import torch
    from transformers import AutoModelForCausalLM

    rows, samples = reinforced.rows[0], reinforced.samples
    sampled = [
        (tuple(request.prompt + reply.ids[:at]), id, logprob)
        for request, reply in samples
        for at, (id, logprob) in enumerate(zip(reply.ids, reply.logprobs, strict=True))
    ]
    trained = [(tuple(r.ids[:at]), r.ids[at], lp) for r in rows for at, lp in zip(r.positions, r.logprobs, strict=True)]
    assert sorted(trained) == sorted(sampled)

    # Three rollouts of three turns. The grep and the prune share a row, and the reply after the prune has its own.
    assert len(samples) == 9
    assert sorted("rusty" in HARMONY.decode(row.ids) for row in rows) == [False] * 3 + [True] * 3
    assert not any("rusty" in HARMONY.decode([row.ids[at] for at in row.positions]) for row in rows)
    for row in (row for row in rows if "rusty" not in HARMONY.decode(row.ids)):
        hits = read_harmony(row.ids[: row.positions[0]], {}).hits
        named = next(text for id, text in hits.items() if f"id={id}>" in HARMONY.decode(row.ids[row.positions[0] :]))
        assert (row.advantage > 0) == ("Bergen" in named)

    model = AutoModelForCausalLM.from_pretrained(site.model)
    with torch.no_grad():
        for row in (rows[0], rows[-1]):
            assert plain_logprobs(model, row.ids, row.positions).tolist() == pytest.approx(row.logprobs, abs=1e-4)
    first = reinforced.output.read_curves()[0]
    assert first["sampler_drift"] < 1e-4 and first["computed_tokens"] < sum(len(row.ids) for row in rows) / 3


@pytest.mark.parametrize("checkpointing", [False, True])
def test_the_gradient_is_cispo_by_hand_with_ratios_on_both_sides_of_the_clip(site, reinforced, checkpointing):
    import torch
    from trl.trainer.utils import add_fused_lm_head

    from hopscout.train.loss import Backward, Cispo

    model = adapted(site, reinforced.output.adapter).get_base_model().train()
    parameters = [each for each in model.parameters() if each.requires_grad]
    shared = list(range(100, 120))  # longer than the sliding window
    shapes = [
        ([*shared, 1, 2, 3, 4], [18, 19, 20, 23], 1.5),
        ([*shared, 1, 2, 9], [18, 20, 22], -0.5),
        ([*shared, 1, 2, 9], [21, 22], 0.25),  # the same ids
        ([*shared, 1], [19, 20], -1),  # a prefix of others
        ([5, 6, 7], [2], 2),
    ]
    rows, loss, tokens = [], 0, 12
    for ids, positions, advantage in shapes:
        logprobs = plain_logprobs(model, ids, positions)
        ratios, clipped = torch.tensor([[0.1, 9, 1.2, 0.7], [0.5, 2, 1.2, 0.7]])[:, : len(positions)]
        rows.append(Row(ids, positions, (logprobs - ratios.log()).tolist(), advantage))
        loss -= (clipped * advantage * logprobs).sum() / tokens
    by_hand = torch.autograd.grad(loss, parameters)

    if checkpointing:
        add_fused_lm_head(model)
        model.gradient_checkpointing_enable()
    (backward := Backward(model, cispo := Cispo(0.5, 2), tokens)).add(rows)

    assert cispo.clipped == 9 and backward.total == pytest.approx(loss.item(), rel=1e-4)
    assert backward.computed == (94 if checkpointing else 25)
    for parameter, expected in zip(parameters, by_hand, strict=True):
        assert expected.abs().max() > 1e-6
        torch.testing.assert_close(parameter.grad, expected, rtol=1e-3, atol=1e-5)


def test_two_workers_give_the_update_that_one_gives_and_a_killed_run_resumes(site, reinforced, monkeypatch):
    import torch

    monkeypatch.setattr(on_ray, "_fit", training.fit)
    with pytest.raises(Unavailable, match="Run again") as failure:
        site.train("rl", "killed", workers=2)
    output, whole = Output(site.folder / "killed"), reinforced.output
    assert output.last_checkpoint()[0] == STEPS - 1 and not output.read_record()["finished"], failure.value
    last = weights(whole.adapter)
    assert (last - weights(whole.checkpoints / "checkpoint-1")).abs().max() > 0.005
    torch.testing.assert_close(weights(output.checkpoints / f"checkpoint-{STEPS}"), last, rtol=0, atol=2e-4)
    # Adam would hide a gradient that is wrong by a factor.
    for ours, theirs in zip(output.read_curves(), whole.read_curves(), strict=True):
        assert all(ours[name] == pytest.approx(theirs[name], rel=1e-3) for name in ("grad_norm", "loss", "reward"))
    with pytest.raises(InvalidInput, match="has not finished"):
        site.train("rl", "further", model=str(output.folder))

    training.steer(monkeypatch.setattr)
    first = output.read_curves()[0]
    site.train("rl", "killed")

    assert output.read_curves()[0] == first and [each["step"] for each in output.read_curves()] == [1, 2]
    torch.testing.assert_close(weights(output.adapter), last, rtol=0, atol=2e-4)


def test_a_finished_run_is_left_alone_and_another_is_refused_its_folder(site, reinforced):
    record = reinforced.output.record.read_text()
    assert site.train("rl", "rl")[1]["steps"] == STEPS and reinforced.output.record.read_text() == record
    with pytest.raises(InvalidInput, match=r"another train\.learning_rate"):
        site.train("rl", "rl", site.settings(train={"rl": {"learning_rate": 1}}))
    with pytest.raises(InvalidInput, match="holds the --model"):
        site.train("rl", "rl", model=str(reinforced.output.folder), overwrite=True)


def test_a_seed_decides_a_sample_whatever_shares_its_batch(site):
    from transformers import AutoModelForCausalLM

    from hopscout.core.concurrency import together
    from hopscout.train.local_sampler import LocalSampler

    sampler = LocalSampler(AutoModelForCausalLM.from_pretrained(site.model), 4)

    def ask(seed, length=300, temperature=1, top_p=1):
        return sampler.sample(SampleRequest(list(range(length)), 4, (), temperature, top_p, seed, f"{seed} {length}"))

    alone = portal.run(ask(1))
    work = [ask(2), ask(1, length=7), ask(1), ask(3, temperature=0), ask(4, top_p=1e-9)]
    other, _, again, greedy, nucleus = portal.run(together(work))
    assert again.ids == alone.ids != other.ids and greedy.ids == nucleus.ids and len(alone.ids) == 4


@dataclass
class LoraServer(vllm.Engine):
    """vLLM's routes for adapters. It samples only under the name of one that is loaded."""

    loaded: dict = field(default_factory=dict)
    used: list = field(default_factory=list)

    async def complete(self, body):
        if body["model"] not in self.loaded:
            raise vllm.Refusal(404, f"The model `{body['model']}` does not exist.")
        assert [body.pop(name) for name in ("logprobs", "top_k", "min_p", "repetition_penalty")] == [0, -1, 0, 1]
        self.used.append((self.loaded[body.pop("model")], body["top_p"]))
        self.brain = lambda seen: training.move(seen.request["prompt"], seen.request["seed"])
        reply = await super().complete(body)
        reply["choices"][0]["logprobs"] = {"token_logprobs": [-30.0] * len(reply["choices"][0]["token_ids"])}
        return reply

    def app(self):
        async def load(request):
            body = await request.json()
            assert body["lora_name"] not in self.loaded
            self.loaded[body["lora_name"]] = weights(Path(body["lora_path"])).sum().item()
            return PlainTextResponse(f"Success: LoRA adapter '{body['lora_name']}' added successfully.")

        async def unload(request):
            del self.loaded[name := (await request.json())["lora_name"]]
            return PlainTextResponse(f"Success: LoRA adapter '{name}' removed successfully.")

        app = vllm.create_app(self)
        app.add_route("/v1/load_lora_adapter", load, ["POST"])
        app.add_route("/v1/unload_lora_adapter", unload, ["POST"])
        return app


def test_vllm_samples_from_each_steps_adapter_and_the_report_compares_with_the_start(site, reinforced):
    with listening((server := LoraServer()).app()) as url:
        train = {"sampler": {"urls": [f"{url}/v1"]}, "rl": {"group_size": 4}}
        settings = site.settings(train=train | {"held_out": 0.25, "seed": 0})
        output, summary = site.train("rl", "on-vllm", settings)

    start, trained = server.used[0][0], weights(output.adapter).sum().item()
    second = weights(output.checkpoints / "checkpoint-1").sum().item()
    assert list(dict.fromkeys(server.used)) == [(start, 1), (second, 1), (start, 0.9), (trained, 0.9)]
    assert not server.loaded and not output.scratch.exists()
    assert output.read_curves()[0]["clipped"] == 1  # so the server's log-probabilities were used
    rows = summary["report"]["runs"]
    assert [(row["setup"], row["valid_turns"]) for row in rows] == [("start", 1), ("trained", 1), ("fast", None)]
    assert "reward" in rows[1]["against_first"] and "Reward" in output.curves_page.read_text()
    served = yaml.safe_load(output.settings.read_text())["policy"]
    assert (served["model"], served["vllm"]) == (str(site.model), {"adapter": str(output.adapter)})
    assert Path(served["prompts_file"]).read_text() == "instructions: Find the documents."


def test_a_server_without_adapters_is_named_as_the_cause(site):
    with vllm.serving() as server, pytest.raises(Unavailable, match="--enable-lora"):
        site.train("rl", "no-lora", site.settings(train={"sampler": {"urls": [server.url]}}))


def test_scouts_hop_is_taught_as_a_plain_search_for_a_name_in_view(site):
    settings = site.settings(search={"hits_shown": 1}, train={"sft": {"batch_size": 1, "learning_rate": 0.05}})
    output, summary = site.train("sft", "from-scout", settings, teacher="scout", limit=1)

    [[row]] = read_demonstrations(output.demonstrations)
    taught = HARMONY.decode([row.ids[at] for at in row.positions])
    first, second, last = taught.split("<|call|>")
    assert first.endswith(json.dumps({"query": QUESTIONS[0]})) and '{"query": "Liv Holm' in second
    assert "<Document id=1_0>" in last and "<Document id=2_0>" in last and "Bergen" not in taught
    before, after = (point["loss"] for point in output.read_curves())
    assert summary["teacher_tasks"] == {"kept": 1} and after < before


@pytest.fixture(scope="module")
def chat_student(site):
    """A chat student of a context1 teacher, which errs once, prunes, and gets one task in two right."""

    def ending(seen):
        return ranked(*seen.hits) if "captain" in seen.question else ranked()

    grep = Calls([("grep_corpus", {"pattern": "ferry|tug"}), ("grep_corpus", {"pattern": 'born|"é  1"\n'})], "Look.")

    def prune(seen):
        return Calls([("prune_chunks", {"chunk_ids": [id for id, text in seen.hits.items() if "tug" in text]})])

    prompts, prompt = [], ChatFormat.prompt
    engine = vllm.Engine(scripted(Calls([("guess", {})]), grep, prune, ending))
    with vllm.serving(engine) as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            ChatFormat, "prompt", lambda self, body: prompts.append((body, prompt(self, body))) or prompts[-1][1]
        )
        (teacher := site.folder / "teacher.yaml").write_text(f"policy: {{kind: context1, url: {server.url}}}")
        options = {"teacher": str(teacher), "model": str(training.tiny_smollm(site.folder / "smol")), "limit": 2}
        settings = site.settings(policy={"max_new_tokens": 150}, train={"sft": {"batch_size": 1}})
        return *site.train("sft", "chat", settings, max_steps=1, **options), prompts


def test_a_model_teaches_a_student_of_another_kind_its_rewarded_rollouts(chat_student):
    from transformers import AutoTokenizer

    output, summary, _ = chat_student
    tokenizer = AutoTokenizer.from_pretrained(output.model)
    [rows] = read_demonstrations(output.demonstrations)
    taught = [tokenizer.decode([row.ids[at] for at in row.positions]) for row in rows]

    assert summary["teacher_tasks"] == {"kept": 1, "low_reward": 1}
    assert [text.count("<tool_call>") for text in taught] == [3, 0] and "guess" not in tokenizer.decode(rows[0].ids)
    assert taught[1].count("<Document id=") == 2 and taught[1].endswith("</Document><|im_end|>")
    assert ["rusty" in tokenizer.decode(row.ids) for row in rows] == [True, False]
    served = PolicySetup.named(str(output.settings), Settings()).settings
    assert (served.policy.kind, served.search.context_window) == ("chat", 8192)


@pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server")
def test_llama_cpp_renders_each_prompt_as_it_was_trained_on(site, chat_student):
    from transformers import AutoTokenizer

    from tests.standins.gguf_files import convert
    from tests.standins.llama import llama_server

    output, _, prompts = chat_student
    saved = AutoTokenizer.from_pretrained(output.model)  # as vLLM loads it
    last, ids = max(prompts, key=lambda each: len(each[0]["messages"]))
    with llama_server(convert(output.model, site.folder / "student.gguf"), "--jinja", "--ctx-size", "2048") as url:
        http = httpx.Client(base_url=url.removesuffix("/v1"), trust_env=False, timeout=60)
        for body, trained in (*prompts, (last | {"tool_choice": "none"}, ids)):
            text = http.post("/apply-template", json=body).json()["prompt"]
            assert http.post("/tokenize", json={"content": text, "add_special": True}).json()["tokens"] == trained, text
            assert saved.encode(text, add_special_tokens=False) == trained
        reply = http.post("/v1/chat/completions", json=last | {"max_completion_tokens": 1}).json()
    assert reply["usage"]["prompt_tokens"] == len(ids) and len(prompts) == 6


def test_rl_goes_on_from_an_output_under_its_settings_and_says_when_it_learns_nothing(site, chat_student, cli):  # noqa: F811
    config = {"policy": {"max_new_tokens": 4}, "train": {"rl": {"batch_size": 1, "group_size": 2}, "held_out": 0.25}}
    Path("config.yaml").write_text(yaml.safe_dump(config))
    options = ("--model", chat_student[0].folder, "-o", "out", "--max-steps", 1, "--config", "config.yaml")

    done = cli("train", "rl", site.folder / "tasks", *options)

    assert done.status == 0 and "1 step taught nothing" in done.err and "Step 1 of 1" in done.err, done.err
    assert [line.split()[0] for line in done.out.splitlines()[2:-1]] == [
        "reward",
        "recall",
        "f1",
        "turns",
        "valid_turns",
    ]
    output = Output(Path("out"))
    assert output.prompts.read_text() == "instructions: Find the documents."
    assert weights(output.adapter).equal(weights(chat_student[0].adapter))
    assert output.read_record()["started_from"]["produced_by"]["method"] == "sft"
    assert output.folder.stat().st_mode & 0o077 == 0
