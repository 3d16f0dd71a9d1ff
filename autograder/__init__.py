"""The `grade` command. It works with any course and is not part of the handout."""
