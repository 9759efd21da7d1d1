"""Fits a classifier. Every learned score reaches the next step out of fold."""
