"""The only code that imports clingo or pyswip. No object of theirs leaves this package."""
