"""The only code that imports clingo, pyswip or Z3. No object of theirs leaves this package."""
