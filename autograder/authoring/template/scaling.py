"""Write your answers in this file. `pytest` checks them."""

# BEGIN SOLUTION
import statistics

# END SOLUTION
from collections.abc import Sequence


def value_range(values: Sequence[float]) -> float:
    """1.1 Return the largest value minus the smallest. Raise ValueError if there are no values."""
    # BEGIN SOLUTION
    return max(values) - min(values)
    # END SOLUTION


class NearestMean:
    """1.2 A classifier: a number gets the label whose training values have the nearest mean."""

    def fit(self, values: Sequence[float], labels: Sequence[str]) -> "NearestMean":
        """Learn each label's mean, forgetting any earlier training, and return the classifier itself."""
        # BEGIN SOLUTION
        self.means = {}
        for name in set(labels):
            self.means[name] = statistics.mean(value for i, value in enumerate(values) if labels[i] == name)
        return self
        # END SOLUTION

    def predict(self, values: Sequence[float]) -> list[str]:
        """Return a label for each value. Of means that are equally near, take any."""
        # BEGIN SOLUTION
        return [min(self.means, key=lambda name: abs(self.means[name] - value)) for value in values]
        # END SOLUTION
