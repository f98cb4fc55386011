"""One JupyterLab and one Chromium for the whole test run."""

import lab_driver
import pytest


@pytest.fixture(scope="session")
def browser(lacking):
    if lab_driver.find_chromium() is None:
        lacking("There is no chromium on PATH.")
    with lab_driver.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with lab_driver.Server(tmp_path_factory.mktemp("lessons")) as started:
        yield started


@pytest.fixture(scope="session")
def notebook(browser, server):
    """A scratch notebook with a warm kernel. Running a cell closes the app that it held."""
    opened = lab_driver.Notebook(browser, server, "scratch.ipynb")
    opened.run("import regulab as rl", cell=1)
    yield opened
    opened.close()
