from collections.abc import Iterator

import pytest

from tests.ingest.desk import Desk, embedded_stores


@pytest.fixture
def desk(tmp_path) -> Iterator[Desk]:
    with embedded_stores(tmp_path) as stores:
        yield Desk(tmp_path, *stores)
