"""Readers that find the paragraphs of a file."""
