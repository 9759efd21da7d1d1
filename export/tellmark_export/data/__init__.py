"""Labelled texts, the passages cut from them, and their cached forward passes."""
