"""The script that trains scout still fits the product that it trains."""

import pytest

from training.records import DOMAINS, generate


@pytest.mark.parametrize("domain", sorted(path.stem for path in DOMAINS.glob("*.yaml")))
def test_each_gold_record_holds_a_link_of_its_chain(domain):
    corpus = generate(domain, seed=7, cases=6, questions=10)
    texts = {document["id"]: document["text"].casefold() for document in corpus.documents}

    assert any(len(question.gold) > 1 for question in corpus.questions)
    for question in corpus.questions:
        assert all(any(link.casefold() in texts[id] for link in links) for id, links in question.gold.items())


@pytest.mark.slow
def test_a_round_of_training_writes_weights_of_the_shipped_shapes(tmp_path, monkeypatch):
    from hopscout.policies.scout import network
    from hopscout.tools import cascade, weights
    from training import train
    from training.episodes import Gym, Lesson

    corpus, gym = generate("logistics", seed=0, cases=3, questions=8), Gym(tmp_path)
    gym.run(gym.index(corpus))
    episodes = gym.run(gym.play([Lesson(corpus.name, question, "records") for question in corpus.questions], 1, False))
    shipped = {module: weights.load(module.WEIGHTS_FILE) for module in (network, cascade)}
    for module in shipped:
        monkeypatch.setattr(module, "WEIGHTS_FILE", tmp_path / module.WEIGHTS_FILE.name)

    train.learn(episodes, steps=12, members=1)

    for module, before in shipped.items():
        after = weights.load(module.WEIGHTS_FILE)
        assert {n: a.shape[1:] for n, a in after.items()} == {n: a.shape[1:] for n, a in before.items()}
