"""`python -m negolog` is the `negolog` command."""

from negolog.cli import main

if __name__ == "__main__":
    main()
