"""Made-up, model-written company records without titles, held out from training."""
