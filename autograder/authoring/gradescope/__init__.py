"""The Gradescope autograder: `bundle` builds its zip, and `autograder` is what runs there."""
