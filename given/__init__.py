"""The given code: scripts, figures and file readers. It contains no exercises."""
