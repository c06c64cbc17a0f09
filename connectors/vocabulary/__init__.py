"""One spelling of cards, data types and families for all sources. None of it is hashed."""
