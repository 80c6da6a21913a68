"""The instructions that work on cells: mac, fill and solve."""

from cruet.isa.table import symbols
from sim.model import field
from sim.model.state import Footprint, ProgramError, State
from sim.model.symmetric import aes_stream

COLUMN_PITCH = symbols()["COLUMN_PITCH"]
MAX_COLUMNS = symbols()["MAX_COLUMNS"]


def mac(state: State, result: int, cells: int, scalars: int, flags: frozenset[str]) -> None:
    if state.count < 1:
        raise ProgramError("count must be at least 1")
    nibbles, horner, length = state.nibbles, "horner" in flags, state.length
    stride = COLUMN_PITCH if "column" in flags else 1
    polynomial = state.controls["POLY_HIGH"] % 16 << 16 | state.controls["POLY_LOW"] % 2**16
    footprint = Footprint()
    for _ in range(state.count):
        read = {result} if "acc" in flags else set()
        total = int.from_bytes(state.read_cell(result), "little") if read else 0
        for term in range(length):
            scalar, address = state.scalars[scalars + term], cells + term * stride
            if horner:
                total = field.times_z(total, state.controls["WIDTH"], polynomial)
            if scalar or not horner:  # a power of z alone is written with zero scalars
                read.add(address)
                total ^= field.scaled(state.read_cell(address), scalar, nibbles)
        if read & footprint.cells_written:
            raise ProgramError("mac reads one of its own results")
        state.write_cell(result, total.to_bytes(state.cell_bytes, "little"))
        footprint.cells_read |= read
        footprint.cells_written.add(result)
        footprint.scalars_read.update(range(scalars, scalars + length))
        result += state.d_step
        cells += length if "packed" in flags else state.a_step
        scalars += state.b_step
        length += -1 if "shrink" in flags else "grow" in flags
    state.macs.must_not_touch("cells_written", footprint.cells_read)
    state.fills.must_not_touch("cells_written", footprint.cells_read | footprint.cells_written)
    state.macs.pending.append(footprint)


def fill(state: State, result: int, offset: int, count: int, flags: frozenset[str]) -> None:
    if count < 1:
        raise ProgramError("count must be at least 1")
    rounds = 4 if state.controls["FOUR_ROUNDS"] & 1 else 10
    size, gap = state.cell_bytes, state.controls["GAP"]
    footprint = Footprint()
    for _ in range(count):
        state.write_cell(result, aes_stream(state.aes_key_and_iv, rounds, offset, size))
        footprint.cells_written.add(result)
        result += state.d_step if "stepped" in flags else 1
        offset += gap if "column" in flags else size
        gap -= size
    state.macs.must_not_touch("cells_read", footprint.cells_written)
    state.macs.must_not_touch("cells_written", footprint.cells_written)
    state.fills.pending.append(footprint)


def solve(state: State, solution: int, matrix: int, unknowns: int) -> None:
    if not 1 <= unknowns <= MAX_COLUMNS:
        raise ProgramError(f"solve takes 1 to {MAX_COLUMNS} unknowns")
    state.macs.wait()
    state.fills.wait()
    addresses = range(matrix, matrix + unknowns + 1)
    values, state.rank = field.solve([state.read_cell(at) for at in addresses], state.nibbles)
    state.write_scalars(solution, values)
    for address in addresses:
        state.write_cell(address, b"")
