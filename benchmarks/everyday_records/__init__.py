"""Made-up records of everyday difficulty, by writers that had seen neither scout nor what it is trained on."""
