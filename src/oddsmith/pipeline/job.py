"""The frame around each job: a log, signs of life, a timing, and errors without tracebacks."""

import logging
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from oddsmith.errors import InputError
from oddsmith.files.stages import write_json

logger = logging.getLogger("oddsmith")

# Marks a library's notice to its callers. That is for us, not the user, and stays in the log.
DEPRECATION = ": FutureWarning: "

_LONGEST_SILENCE = 60


@contextmanager
def job(log: str, *, progress_after: float = 15) -> Iterator[None]:
    """Log to the file `log`, and leave the job's time and memory beside it as JSON."""
    path = Path(log)
    name = " ".join(path.with_suffix("").parts[2:])
    progress = _Progress(name, progress_after)
    _route_logging(path, progress)
    try:
        yield
    except (InputError, OSError) as error:
        logger.error("%s", error)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception:
        logger.exception("This is a fault in Oddsmith. Please report it with this log.")
        raise SystemExit(1) from None
    finally:
        progress.finished.set()
    timing = {"seconds": round(progress.seconds, 2), "peak_mb": _peak_memory_mb()}
    logger.info("Finished in %(seconds).1f s, with a peak of %(peak_mb)d MB.", timing)
    write_json(timing, path.with_suffix(".json"))


def _route_logging(path: Path, progress: "_Progress") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    to_file = logging.FileHandler(path, mode="w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_terminal = logging.StreamHandler()
    to_terminal.setLevel(logging.WARNING)
    to_terminal.setFormatter(logging.Formatter(f"%(levelname)s in {progress.job}: %(message)s"))
    logging.basicConfig(handlers=[to_file, to_terminal, progress], force=True)
    logging.captureWarnings(True)
    to_terminal.addFilter(lambda record: not _is_deprecation(record))
    logger.setLevel(logging.INFO)


def _is_deprecation(record: logging.LogRecord) -> bool:
    return record.name == "py.warnings" and DEPRECATION in record.getMessage()


def _peak_memory_mb() -> int:
    if sys.platform == "linux":  # where ru_maxrss starts from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**20


class _Progress(logging.Handler):
    """Prints the job's latest record at growing intervals, so parallel jobs stay readable."""

    def __init__(self, job: str, first_wait: float) -> None:
        super().__init__()
        self.job, self.latest = job, "working"
        self.started = time.monotonic()
        self.finished = threading.Event()
        threading.Thread(target=self._report, args=(first_wait,), daemon=True).start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            self.latest = record.getMessage()

    def _report(self, wait: float) -> None:
        while not self.finished.wait(wait):
            minutes, seconds = divmod(round(self.seconds), 60)
            sys.stderr.write(f"  {self.job}, {minutes}:{seconds:02} in: {self.latest}\n")
            wait = min(1.5 * wait, _LONGEST_SILENCE)
