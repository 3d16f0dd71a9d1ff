"""The public checks. The grader also runs most of them on other inputs."""

from hypothesis import settings

import selfcheck.properties  # noqa: F401 (loads the profile that this one extends)

# With the hidden checks, each property sees twice as many inputs.
settings.register_profile("course", settings.get_profile("checks"), max_examples=20)
settings.load_profile("course")
