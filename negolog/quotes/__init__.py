"""The `quote` section: the words, money and figures in which a partner sees an offer."""
