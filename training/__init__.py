"""How scout is trained: made-up records, searches over them, and the fit of its two small networks."""
