"""The hidden checks. Most repeat a public file's checks on the examples of another seed."""
