"""Other tools: Genius and GeniusWeb files, NegMAS, and the library for SWI-Prolog users."""
