"""Scoring searches against labelled questions."""
