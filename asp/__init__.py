"""The ASP encodings, installed as `negolog.asp`."""
