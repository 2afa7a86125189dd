"""Worker processes, for the command line and the build."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor


def pool(workers: int) -> ProcessPoolExecutor:
    """0 workers means one for each core that we may use."""
    return ProcessPoolExecutor(worker_count(workers), multiprocessing.get_context("spawn"), _follow_parent)


def worker_count(workers: int) -> int:
    return workers or os.process_cpu_count() or 1


def _follow_parent() -> None:
    """Ends the worker quietly on Ctrl-C, and when its parent is killed, which would leave it waiting for ever."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
