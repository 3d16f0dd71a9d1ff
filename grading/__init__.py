"""The instructor's side: the `grade` command. Never handed out."""
