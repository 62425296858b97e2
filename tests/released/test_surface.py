from pathlib import Path

import pytest

from tests.released.surface import surface


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda path: path.stem)
def test_every_released_name_argument_setting_flag_and_route_is_still_offered(release):
    assert sorted(set(release.read_text().splitlines()) - surface()) == []
