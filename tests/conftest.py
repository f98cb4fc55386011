import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
# anndata writes the strings of pandas 3 to a file only when told that it may.
os.environ["ANNDATA_ALLOW_WRITE_NULLABLE_STRINGS"] = "1"
# Whatever needs a browser or public data goes through `lacking`. The others run notebooks.
SLOW_FIXTURES = {"lacking", "real", "from_0_2_0"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def lacking():
    """Call with what this machine lacks: the test skips, except in CI, where it fails."""

    def skip_or_fail(reason):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return skip_or_fail


@pytest.fixture(scope="session")
def real_data(lacking):
    """Call with a function that needs public data, to get what it returns."""
    from regulab.datasets import DataUnavailable

    def load(function, *arguments, **options):
        try:
            return function(*arguments, **options)
        except DataUnavailable as error:
            lacking(str(error))

    return load
