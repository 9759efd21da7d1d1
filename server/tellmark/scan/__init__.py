"""`tellmark scan`: many files in, one result each out."""
