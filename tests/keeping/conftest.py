import pytest

from tests import postgres
from tests.support import require


@pytest.fixture
def cluster():
    require(postgres.programs(), "the PostgreSQL server is not installed")
    with postgres.cluster() as server:
        yield server
