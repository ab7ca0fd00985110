"""What an audit reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    count: int
    worst_difference: float
    problems: tuple[str, ...]
    sampled: str = ""
    """What was sampled, where `samples` alone does not say."""


@dataclass(frozen=True)
class Audit:
    ok: bool
    checks: tuple[Check, ...]
    seed: int
