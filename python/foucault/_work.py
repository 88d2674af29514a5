"""Runs the library's work so that Python lives on meanwhile: other threads, Ctrl-C, warnings and progress."""
import atexit
import operator
import os
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any, TypeVar

from ._native import core
from .errors import FoucaultWarning, InputError

Value = TypeVar("Value")
Progress = bool | Callable[[str, int, int], object]

POLL_S = 0.1
# Work that is slower to stop ends in the background.
STOPPING_S = 0.8
# The lines of TOML that was made from a dict mean nothing to the user.
UNSEEN_LINE = re.compile(r"^(scenario(?:-\d+)?|--set|settings):\d+:")

_running: set[core.Watcher] = set()
_is_exiting = False


def set_threads(count: int) -> None:
    """Limits the threads of all later work in this process. 0, the default, means one for each core."""
    if operator.index(count) < 0:
        raise InputError(f"the number of threads is {count}; it must be 0 or more")
    core.set_thread_count(count)


def threads() -> int:
    """The number of threads that work is spread over."""
    return core.thread_count()


class _ProgressLine:
    """One line on stderr that is rewritten in place, once the work has taken a second."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.width = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        seconds = time.monotonic() - self.start
        if seconds > 1:
            self.show(f"{stage}: {done} of {total}, after {seconds:.0f} s")

    def show(self, text: str) -> None:
        if text or self.width:
            print("\r" + text.ljust(self.width), end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)


def _has_an_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def warn(message: str) -> None:
    """In the name of the user's own line."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FoucaultWarning, level)


def _pass_on_news(watcher: core.Watcher, progress: Progress) -> None:
    step, doubts = watcher.take_news()
    for doubt in doubts:
        warn(doubt)
    if step and callable(progress):
        progress(*step)


def _work(watcher: core.Watcher, function: Callable[..., Value], arguments: tuple[Any, ...]) -> Value:
    _running.add(watcher)
    try:
        if _is_exiting and threading.current_thread() is not threading.main_thread():
            raise SystemExit
        return function(watcher, *arguments)
    except InputError as fault:
        fault.args = (UNSEEN_LINE.sub(r"\1:", str(fault)),)
        raise
    finally:
        _running.discard(watcher)


def at_once(function: Callable[..., Value], *arguments: Any) -> Value:
    """Calls `function(watcher, *arguments)` on this thread, for work so brief that Ctrl-C can wait."""
    watcher = core.Watcher()
    result = _work(watcher, function, arguments)
    _pass_on_news(watcher, False)
    return result


def watched(function: Callable[..., Value], *arguments: Any, progress: Progress = False,
            is_brief: bool = False) -> Value:
    """The same on a thread of its own. Python handles signals only on its main thread, and only when that is free."""
    if not (isinstance(progress, bool) or callable(progress)):
        raise TypeError("progress must be True, False or a function of (stage, done, total)")
    if is_brief or _is_exiting:
        return at_once(function, *arguments)
    watcher = core.Watcher()
    outcome: Future[Value] = Future()

    def work() -> None:
        try:
            outcome.set_result(_work(watcher, function, arguments))
        except BaseException as fault:
            outcome.set_exception(fault)

    line = _ProgressLine()
    if progress is True and _has_an_audience():
        progress = line
    thread = threading.Thread(target=work, name="foucault", daemon=True)
    try:
        thread.start()
        while wait([outcome], POLL_S).not_done:
            _pass_on_news(watcher, progress)
        _pass_on_news(watcher, progress)
    finally:
        watcher.stop()
        if thread.is_alive():
            wait([outcome], STOPPING_S)
        line.show("")
    return outcome.result()


@atexit.register
def _stop_all() -> None:
    """A background thread must not be in the library while that is torn down."""
    global _is_exiting
    _is_exiting = True
    while watchers := list(_running):
        for watcher in watchers:
            watcher.stop()
        time.sleep(POLL_S / 10)


os.register_at_fork(after_in_child=_running.clear)
