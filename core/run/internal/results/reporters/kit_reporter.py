# This has pytest and unittest report to kit.
import os
import sys


def _kit_setup(here):
    folder = os.environ.get("KIT_RESULTS")
    options = os.environ.get("PYTEST_ADDOPTS", "")
    # A runner that a test starts must not report, since its tests may be meant to fail.
    is_nested = "PYTEST_CURRENT_TEST" in os.environ or not folder
    if "--junitxml=" in options:
        import re

        own = "nested.ignore" if is_nested else "pytest-%d.xml" % os.getpid()
        os.environ["PYTEST_ADDOPTS"] = re.sub(r"(pytest(-\d+)?\.xml|nested\.ignore)", own, options, count=1)
    if not is_nested:
        sys.meta_path.insert(0, _KitFinder(folder))

    # kit's sitecustomize hides any other, so that one is run here.
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if os.path.abspath(entry) != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


class _KitFinder:
    """Waits until a program imports unittest's runner."""

    def __init__(self, folder):
        self.folder = folder

    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        load = spec.loader.exec_module

        def load_and_watch(module):
            load(module)
            _kit_watch(module.TextTestResult, self.folder)

        spec.loader.exec_module = load_and_watch
        return spec


def _kit_watch(result_class, folder):
    outermost = []

    def report(line):
        with open(os.path.join(folder, "unittest-%d.kit" % os.getpid()), "a", encoding="utf-8") as file:
            file.write(line + "\n")

    def after(method, then):
        original = getattr(result_class, method)

        def wrapped(result, *arguments):
            original(result, *arguments)
            if not outermost and "PYTEST_CURRENT_TEST" not in os.environ:
                outermost.append(result)
                os.environ.pop("KIT_RESULTS", None)
            if outermost and outermost[0] is result:
                then(*arguments)

        setattr(result_class, method, wrapped)

    def ended(outcome):
        def then(test, detail=None):
            import json

            # These two stand for a module that did not load, and for a set-up that failed.
            is_broken = type(test).__name__ in ("_FailedTest", "_ErrorHolder") and outcome == "failed"
            file, _, name = test.id().partition(" ")[0].rpartition(".")
            name += "".join(test.id().partition(" ")[1:])
            message = str(detail[1]) if isinstance(detail, tuple) else ""
            line = {"File": file or "unittest", "Name": name, "Message": message}
            report(json.dumps(dict(line, Outcome="broken" if is_broken else outcome)))

        return then

    after("startTestRun", lambda: report(""))
    after("addSuccess", ended("passed"))
    after("addSubTest", lambda test, _, fault: fault and ended("failed")(test, fault))
    for method in ("addFailure", "addError", "addUnexpectedSuccess"):
        after(method, ended("failed"))
    for method in ("addSkip", "addExpectedFailure"):
        after(method, ended("skipped"))


_kit_setup(FOLDER)
