"""The same question for two people, who may read different documents."""

from tempfile import TemporaryDirectory

from hopscout import SearchAgent

DOCUMENTS = [
    {"id": "handbook", "text": "Salaries are reviewed every April."},
    {"id": "review", "text": "In this year's review, salaries rise by 4 percent.", "acl": ["group:hr"]},
]

with TemporaryDirectory() as scratch, SearchAgent(data_dir=scratch) as agent:
    agent.add(DOCUMENTS)
    for name, principals in {"Ada": ["group:hr"], "Ben": []}.items():
        result = agent.search("What happens to salaries?", principals=principals, top_k=5)
        print(name, sorted(source.doc_id for source in result.sources))
