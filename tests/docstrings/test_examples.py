"""Each public name's example runs in an empty folder, after `import regulab as rl` alone."""

import doctest
from functools import cache
from types import SimpleNamespace

import pytest
from matplotlib import pyplot

import regulab as rl

FLY_STUDIES = {
    rl.studies.fly_study,
    rl.studies.FlyStudy,
    rl.studies.fly_choices,
    rl.plots.fly_figure,
}
YEAST_PAPER = {rl.studies.yeast_paper, rl.studies.YeastPaper, rl.plots.yeast_figure}
fitted_once = cache(rl.studies.yeast_paper)


@pytest.fixture(autouse=True)
def clean_room(tmp_path, monkeypatch):
    """No files, and no apps of other tests. The example's apps and figures are closed after it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("regulab.apps.shared.app._OPEN_APPS", apps := set())
    # What a notebook would display is printed, without starting a shell in this process.
    printer = SimpleNamespace(publish=lambda data, **_: print(data["text/plain"]))
    monkeypatch.setattr(
        "IPython.InteractiveShell.instance", lambda: SimpleNamespace(display_pub=printer)
    )
    pyplot.switch_backend("agg")
    yield
    for app in list(apps):
        app.close()
    pyplot.close("all")


def test_the_example_prints_what_it_shows(public, lacking, monkeypatch):
    example = doctest.DocTestParser().get_doctest(public.__doc__, {"rl": rl}, "example", None, 0)
    if public in FLY_STUDIES:
        pytest.skip("a whole study of the fly, which tests/studies runs by the quick method")
    if public in YEAST_PAPER:
        monkeypatch.setattr(rl.studies, "yeast_paper", fitted_once)
    try:
        doctest.DebugRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example)
    except doctest.DocTestFailure as failure:
        step = failure.example
        pytest.fail(f"{step.source}printed {failure.got!r}, not {step.want!r}", pytrace=False)
    except doctest.UnexpectedException as failure:
        if isinstance(error := failure.exc_info[1], rl.datasets.DataUnavailable):
            lacking(str(error))
        raise error from None
