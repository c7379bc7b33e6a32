"""The command line with nothing installed: `blender -b --factory-startup --python THIS_FILE -- VERB ...`.

With Blender as a module it is `python -m door_robot_arm VERB ...`.
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Blender runs this as a lone script, where relative imports don't work.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from door_robot_arm.cli.main import main

    start = 1 if __package__ else [*sys.argv, "--"].index("--") + 1
    sys.exit(main(sys.argv[start:]))
