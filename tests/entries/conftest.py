import pytest

from tests.entries.hall import Hall


@pytest.fixture
def hall(serve):
    """A server whose contest is paused, so that it spends no time on games."""
    hall = Hall(serve())
    hall.order("pause")
    return hall
