"""Made-up company records without titles, held out from training."""
