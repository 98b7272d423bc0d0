"""The results: each is a ratio of two figures, with the most that it may be."""

import dataclasses


def seconds(value):
    return f"{value:.2f} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def megabytes(value):
    return f"{value / 1e6:,.1f} MB"


@dataclasses.dataclass
class Result:
    what: str
    ours: float
    reference: float
    against: str
    limit: float | None  # None for a figure that only gives context
    unit: object = seconds
    speedup: bool = False  # whether it reads better upside down

    @property
    def met(self):
        return self.limit is None or self.ours <= self.limit * self.reference

    def cells(self):
        if self.speedup:
            ratio = f"{self.reference / self.ours:,.1f}x faster"
            target = self.limit and f"at least {1 / self.limit:.0f}x"
        else:
            ratio = f"{self.ours / self.reference:.2f}x"
            target = self.limit and f"at most {self.limit:.2f}x"
        return [self.what, self.unit(self.ours), f"{self.against}: {self.unit(self.reference)}",
                ratio, target or "", "" if not target else "met" if self.met else "MISSED"]


@dataclasses.dataclass
class Unmeasured:
    what: str
    reason: str
    met = False

    def cells(self):
        return [self.what, "", "", "", "", "NOT MEASURED"]


def markdown(results):
    """A table that lines up in a terminal too, and why any of its figures is absent."""
    rows = [["Measure", "Figure", "Against", "Ratio", "Target", "Result"],
            *(result.cells() for result in results)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    lines += [f"\n{result.what}: {result.reason}" for result in results
              if isinstance(result, Unmeasured)]
    return "\n".join(lines) + "\n"
