"""Judges submissions in order, reading ahead so that no core waits."""

from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from tellmark.classifier.card import Level
from tellmark.detector import Detector
from tellmark.errors import TellmarkError
from tellmark.files.document import Document
from tellmark.job import Job
from tellmark.scan.inputs import Failure, Submission
from tellmark.scan.record import Record
from tellmark.scan.template import Template
from tellmark.schema import DocumentResult, Report

_AHEAD_DOCUMENTS = 24
_AHEAD_CHARACTERS = 60_000


@dataclass(frozen=True)
class Judged:
    submission: Submission
    document: Document
    report: Report

    @property
    def summary(self) -> DocumentResult:
        assert self.report.document
        return self.report.document

    @property
    def deep_probability(self) -> float | None:
        deep = self.summary.deep
        return deep.probabilities[self.report.level] if deep and deep.probabilities else None


@dataclass(frozen=True)
class _Started:
    submission: Submission
    document: Document
    work: Job | Report


def judge_all(
    submissions: Iterable[Submission | Failure],
    detector: Detector,
    level: Level,
    deep: bool,
    template: Template | None,
    record: Record,
) -> Generator[Judged | Failure, None, None]:
    def start(submission: Submission) -> _Started | Failure:
        try:
            document = submission.read()
            work = record.get(_key(submission)) or detector.start_document(
                template.remove_from(document) if template else document, level, deep=deep
            )
        except TellmarkError as error:
            return Failure(submission.name, error)
        return _Started(submission, document, work)

    def finish(started: _Started | Failure) -> Judged | Failure:
        if isinstance(started, Failure):
            return started
        if isinstance(report := started.work, Job):
            report = report.report()
            record.put(_key(started.submission), report)
        return Judged(started.submission, started.document, report)

    ahead: deque[_Started | Failure] = deque()
    try:
        for submission in submissions:
            ahead.append(submission if isinstance(submission, Failure) else start(submission))
            while len(ahead) > _AHEAD_DOCUMENTS or (
                len(ahead) > 1 and _size(ahead) > _AHEAD_CHARACTERS
            ):
                yield finish(ahead.popleft())
        while ahead:
            yield finish(ahead.popleft())
    finally:
        for started in ahead:
            if isinstance(started, _Started) and isinstance(started.work, Job):
                started.work.cancel()


def _key(submission: Submission) -> str:
    # The same bytes are read differently under another ending.
    return submission.sha256 + ascii(PurePath(submission.name.path).suffix.lower()[:10])


def _size(ahead: Iterable[_Started | Failure]) -> int:
    return sum(len(each.document.text) for each in ahead if isinstance(each, _Started))
