"""The instruction-set model: what each instruction means, with no notion of time."""

from sim.model.machine import Machine, Outcome
from sim.model.state import MissingWaitError, ProgramError

__all__ = ["Machine", "MissingWaitError", "Outcome", "ProgramError"]
