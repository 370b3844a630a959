import pytest

from verify import verify_all


@pytest.fixture(scope="session")
def searched(tmp_path_factory):
    """A folder of real certificates: the greedy guarantee's, with all the lemmas under it."""
    folder = tmp_path_factory.mktemp("certificates")
    assert verify_all("greedy.guarantee", out=folder).ok
    return folder
