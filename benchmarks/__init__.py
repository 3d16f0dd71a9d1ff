"""Benchmarks user commands against alternative tools. `python -m benchmarks --help` lists the sections."""
