"""Runs one command line, and turns its outcome into a message and an exit code."""

import json
import os
import signal
import traceback
from pathlib import Path

from ..errors import CRASHED, BadInput, DoorArmError
from . import batch, options
from .terminal import complain, say

CANCELLED = 130


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help", "help"):
        say(options.overview())
        return 0 if arguments else BadInput.exit_code
    # Blender's own handler lets Python run on, so that nothing would be cleaned up.
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        return _run(arguments)
    except DoorArmError as error:
        complain(error)
        return error.exit_code
    except KeyboardInterrupt:
        complain("Cancelled.")
        return CANCELLED
    except SystemExit:  # argparse, once it has printed the help
        return 0
    except Exception:
        complain(f"{traceback.format_exc()}This is a fault in Door Robot Arm, not in your input.")
        return CRASHED
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)


def _run(arguments: list[str]) -> int:
    chosen = options.parse(arguments)
    if chosen.verb == "batch":
        return batch.run(chosen.job_file, chosen.jobs, chosen.again)
    from . import verbs  # loads the whole product, which help, a typing mistake and a batch don't need

    written = getattr(verbs, chosen.verb)(chosen)
    if receipt := os.environ.get(batch.RECEIPT):
        Path(receipt).write_text(json.dumps({"read": verbs.files_read(chosen), "written": written}, default=str))
    return 0
