"""One module per course platform, with its upload names, grade sheet format and feedback file names."""

from autograder.platforms.base import Platform
from autograder.platforms.blackboard import Blackboard
from autograder.platforms.brightspace import Brightspace
from autograder.platforms.canvas import Canvas
from autograder.platforms.git import Git
from autograder.platforms.gradescope import Gradescope
from autograder.platforms.ilias import Ilias
from autograder.platforms.moodle import Moodle

# The first match is used, so platforms whose file name patterns can match by chance come last.
_BY_PRIORITY = Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas(), Ilias(), Git(), Platform()
PLATFORMS = {platform.key: platform for platform in _BY_PRIORITY}
