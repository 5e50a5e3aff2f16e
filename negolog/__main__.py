"""`python -m negolog` is the `negolog` command."""

from negolog.cli import run

if __name__ == "__main__":
    run()
