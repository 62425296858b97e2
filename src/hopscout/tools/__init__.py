"""The four tools through which every policy acts."""
