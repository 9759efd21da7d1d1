"""From the caller's text to the passages that can be judged."""
