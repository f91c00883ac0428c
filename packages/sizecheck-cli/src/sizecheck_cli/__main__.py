import sys

# `python -m` puts the current folder first on the path, and a change may have put its own `argparse.py` there.
if not sys.flags.safe_path:
    del sys.path[0]

from sizecheck_cli._main import main

raise SystemExit(main())
