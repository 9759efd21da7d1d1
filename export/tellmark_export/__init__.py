"""Makes what the server loads: scorer graphs and trained classifiers. Also measures them."""
