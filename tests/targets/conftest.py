import pytest

import regulab as rl


@pytest.fixture
def cancelled_past():
    """Call a function, cancel it once its progress passes `limit`, and return what it reported."""

    def run(limit, function, *arguments, **options):
        seen = []

        def progress(fraction, doing):
            seen.append(fraction)
            if fraction > limit:
                raise rl.Cancelled

        with pytest.raises(rl.Cancelled):
            function(*arguments, progress=progress, **options)
        return seen

    return run
