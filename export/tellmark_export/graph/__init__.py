"""Turns a causal language model into the scorer's ONNX graph.

A *trunk* maps `tokens` [batch, length] to hidden states. `finish` adds the reduction over the
vocabulary and quantizes, whichever way the trunk was made.
"""
