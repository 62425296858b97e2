"""Made-up records of four offices, with many dead ends and with questions in other words than the records use."""
