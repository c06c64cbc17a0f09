"""The archive's workings: packs, journals, publications, and the files and locks beneath them."""
