# Python loads this at its start, while kit runs a gate's command.
import os

_folder = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(_folder, "kit_reporter.py"), encoding="utf-8") as _file:
    # Code that has no file's name does not count towards a project's coverage.
    exec(compile(_file.read(), "<kit>", "exec"), {"FOLDER": _folder, "__name__": "kit_reporter"})
