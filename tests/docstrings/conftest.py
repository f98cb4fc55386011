import inspect

import regulab as rl

# It strips the installed assignments for good, so it must have no example that someone could try.
LEFT_OUT = {"classroom.hide_solutions"}


def listed(package, prefix=""):
    """What `__all__` names, then what it names in each of the modules among those."""
    own = {prefix + name: getattr(package, name) for name in getattr(package, "__all__", ())}
    yield from own.items()
    for name, thing in own.items():
        if inspect.ismodule(thing):
            yield from listed(thing, f"{name}.")


def public_names():
    """Each public function and class, under the shortest name that reaches it."""
    names = {}
    for name, thing in listed(rl):
        if name not in LEFT_OUT and callable(thing) and thing.__module__.startswith("regulab."):
            names.setdefault(thing, name)
    return names


def pytest_generate_tests(metafunc):
    if "public" in metafunc.fixturenames:
        names = public_names()
        metafunc.parametrize("public", names, ids=names.values())
