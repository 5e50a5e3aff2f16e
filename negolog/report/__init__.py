"""Results for people: words, terminal output and HTML. Nothing here reasons."""
