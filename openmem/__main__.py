import gc
import os
import sys


def main() -> None:
    if os.name == "nt":
        sys.exit("Error: OpenMem runs on Linux and macOS. On Windows, run it and your agents inside WSL.")
    # Collecting garbage during imports, and taking every module apart at exit, would be a fifth of a command's time.
    gc.set_threshold(100_000)
    if sys.argv[1:2] == ["hook"] and {"--help", "-h"}.isdisjoint(sys.argv):
        from openmem.hooks.main import main as hook

        hook(sys.argv[2:])  # Hooks run on every prompt, so they do not wait for click to load.
        os._exit(0)
    from openmem.cli.main import main as cli

    try:
        cli(sys.argv[1:])
    except SystemExit as ended:
        os._exit(int(ended.code or 0))  # The database is closed by now, and click flushes all that it prints.


if __name__ == "__main__":
    main()
