"""What a run of the diagnostics found. Apart from them, so that an engine that will not import can be reported."""

from dataclasses import asdict, dataclass

HARNESS = "harness"


@dataclass(frozen=True)
class Issue:
    code: str
    case: str
    message: str


@dataclass(frozen=True)
class SmokeReport:
    """`cases` are those that ran. Each has at most one issue; an issue of the case "harness" means none could."""

    cases: tuple[str, ...]
    issues: tuple[Issue, ...]

    @property
    def ok(self) -> bool:
        return not self.issues

    @property
    def harness_failed(self) -> bool:
        return any(issue.case == HARNESS for issue in self.issues)

    @property
    def passed(self) -> int:
        return len(set(self.cases) - {issue.case for issue in self.issues})

    def as_json(self) -> dict[str, object]:
        summary = {"total": len(self.cases), "passed": self.passed, "failed": len(self.cases) - self.passed}
        return {"ok": self.ok, "summary": summary, "cases": self.cases, "issues": [asdict(i) for i in self.issues]}


def harness_failure(code: str, message: str) -> SmokeReport:
    return SmokeReport((), (Issue(code, HARNESS, message),))
