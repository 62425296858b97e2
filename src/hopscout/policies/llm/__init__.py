"""What every policy that asks a language model shares, whatever its wire format."""
