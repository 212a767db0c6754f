import os

import pytest

from tests.verification.builds import Bench


@pytest.fixture
def bench(tmp_path):
    if os.name != "posix":
        pytest.skip("the builds are scripts with a #! line")
    return Bench(tmp_path)
