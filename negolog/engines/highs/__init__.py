"""HiGHS, for linear conditions on several numbers. It works in floats, so it is not trusted."""
