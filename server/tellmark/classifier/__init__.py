"""From a window's signals to the probabilities of HART's four types.

The types nest, so three yes-or-no *stages* give them all: did an AI take part; if so, is the
content an AI's; if so, is the wording left as generated. Level n counts a text as AI when the
first n answers are yes.
"""
