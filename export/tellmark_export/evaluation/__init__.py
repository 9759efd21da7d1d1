"""Measures detectors on labelled texts, through the same pipeline that serves them."""
