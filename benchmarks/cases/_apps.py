"""Move an app's controls, as the cases that time apps do."""


def moving(app, name, values, wait=True):
    """A function that gives the control its next value, and waits for the plots if asked to."""
    app.wait()
    values = iter(values)

    def move():
        app.controls[name].value = next(values)
        if wait:
            app.wait()

    move()
    return move
