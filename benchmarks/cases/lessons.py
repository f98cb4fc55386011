"""Run All for each lesson, and a server with three lessons open."""

from functools import partial

import nbformat
from cases._kernels import Kernel, lab, scratch_folder
from harness import case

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


for _name in LESSONS:
    globals()[f"run_{_name[:-6].replace('-', '_')}"] = case(
        f"Run All, apps included: {_name[:-6]}", target=30, repeats=1
    )(partial(_run_all, _name))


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
