"""Runs the checks, for both students and the grader. Students need not read or change this package."""

import sys

ARCHIVE = "modules.zip"  # in a handout, this holds the package's other modules
__path__.append(f"{__path__[0]}/{ARCHIVE}")


def check(exercise: str = "") -> None:
    """Check an exercise, such as "4.2", or "part4", as this notebook defines it. By default, check all."""
    caller = sys._getframe(1)
    if "__checked__" not in caller.f_builtins:  # set while a check is loading the notebook
        from selfcheck.handin.interactive import check_notebook

        check_notebook(str(exercise), caller.f_globals)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from selfcheck.explore import install_explore_magic
    from selfcheck.handin.run_magic import install_run_magic

    install_explore_magic(_shell)
    install_run_magic(_shell)
