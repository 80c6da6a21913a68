"""The instruction-set model: what each instruction means, with no notion of time."""

from sim.model.machine import Machine, Outcome
from sim.model.parameters import parameter_words
from sim.model.state import ProgramError

__all__ = ["Machine", "Outcome", "ProgramError", "parameter_words"]
