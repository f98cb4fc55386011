"""Run All for each lesson, every control of each app, and a server with three lessons open."""

import statistics
import time
from functools import partial

import nbformat
from cases._kernels import Kernel, lab, scratch_folder
from harness import case

import regulab as rl
from regulab.classroom.lab import lessons_folder
from regulab.runtime.shipped import shipped_folder

LESSONS = sorted(path.name for path in shipped_folder("lessons").glob("[0-9t]*.ipynb"))


def _run_all(name):
    folder, _ = lessons_folder(scratch_folder())
    cells = nbformat.read(folder / name, as_version=4).cells

    def run():
        with Kernel(cwd=folder) as kernel:
            for cell in cells:
                if cell.cell_type == "code":
                    kernel.run(cell.source)
            kernel.run("import regulab; regulab.apps.wait_for_all()")
            return f"kernel {kernel.megabytes():.0f} MB (at most 450)"

    run()
    return run


def _other_value(control):
    if control.has_trait("options"):
        if isinstance(control.index, int) and len(control.options) > 1:
            return "index", (control.index + 1) % len(control.options)
    elif control.has_trait("min"):
        step = control.step if control.value < control.max else -control.step
        return "value", control.value + step
    return "value", not control.value if isinstance(control.value, bool) else control.value


def _every_control(name):
    app = getattr(rl.apps, name)()
    app.wait()

    def move_each():
        seconds = {}
        for key, control in app.controls.items():
            start = time.perf_counter()
            setattr(control, *_other_value(control))
            try:
                app.wait()
            except rl.InputError:
                continue
            seconds[key] = time.perf_counter() - start
        slowest = max(seconds, key=seconds.get)
        return (
            f"{len(seconds)} controls; median {statistics.median(seconds.values()):.2f} s, "
            f"slowest {slowest} {seconds[slowest]:.2f} s"
        )

    return move_each


for _name in LESSONS:
    globals()[f"run_{_name[:-6].replace('-', '_')}"] = case(
        f"Run All, apps included: {_name[:-6]}", target=30, repeats=1
    )(partial(_run_all, _name))

for _name in rl.apps.__all__:
    if _name[0].isupper() and _name != "App":
        globals()[f"controls_{_name}"] = case(f"{_name}: each control moved once", repeats=1)(
            partial(_every_control, _name)
        )


@case("JupyterLab: Run All in lessons 0, 5 and 7, left open (memory within 1500 MB)", repeats=1)
def three_lessons():
    open_notebook, server = lab()

    def run():
        for name in (name for name in LESSONS if name[:2] in ("00", "05", "07")):
            notebook = open_notebook(name)
            notebook.command("notebook:run-all-cells")
            notebook.page.evaluate("""() => window.jupyterapp.shell.currentWidget.sessionContext
                .session.kernel.requestExecute({code: 'rl.apps.wait_for_all()'}).done.then()""")
            notebook.page.close()
        own, *kernels = server.megabytes()
        return f"server {own:.0f} MB, with {len(kernels)} kernels {own + sum(kernels):.0f} MB"

    return run
