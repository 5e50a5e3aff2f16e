"""What decides whether an agent would sign: one typed program, and one evaluator for it."""
