"""The deep check: HART's two-dimensional detection, which scores a text and its restatement."""
