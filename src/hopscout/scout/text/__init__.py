"""Reads questions and passages: their terms, dates and leads."""
