"""The backends under contract. A server joins by adding an entry to one of the two tables."""

from collections.abc import Iterator
from contextlib import closing

import pytest

from hopscout.protocols import TextStore, VectorStore
from hopscout.stores.text.embedded import EmbeddedTextStore
from hopscout.stores.vectors.edge import EdgeVectorStore
from tests.stores.shelf import Shelf

TEXT_STORES = {"tantivy": lambda folder: closing(EmbeddedTextStore(folder))}
VECTOR_STORES = {"edge": lambda folder: closing(EdgeVectorStore(folder))}


@pytest.fixture(scope="module", params=TEXT_STORES)
def text(request, tmp_path_factory) -> Iterator[TextStore]:
    with TEXT_STORES[request.param](tmp_path_factory.mktemp("text")) as store:
        yield store


@pytest.fixture(scope="module", params=VECTOR_STORES)
def vectors(request, tmp_path_factory) -> Iterator[VectorStore]:
    with VECTOR_STORES[request.param](tmp_path_factory.mktemp("vectors")) as store:
        yield store


@pytest.fixture
async def shelf(text, vectors) -> Shelf:
    """Tests share the stores, as tenants do, and each gets a tenant of its own."""
    return await Shelf.create(text, vectors)
