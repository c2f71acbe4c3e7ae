import pytest
from hypothesis import settings

from tests.support import SHARED, require

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the repository."""
    require(SHARED.is_dir(), f"the reference data is not at {SHARED}")
    return SHARED
