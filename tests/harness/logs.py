"""What the product logs, kept for a test to read."""


class Heard:
    """A log that keeps its lines."""

    def __init__(self):
        self.news, self.warnings, self.failures = [], [], []
        self.say, self.warn, self.fail = (
            self.news.append,
            self.warnings.append,
            self.failures.append,
        )
