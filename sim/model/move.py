"""The `move` instruction."""

from cruet.isa.table import symbols
from sim.model import field
from sim.model.state import Halt, ProgramError, State

_SPONGE_ENDS = ("SPONGE", "STATE")


def _read(state: State, source: str, address: int, length: int) -> bytes:
    match source:
        case "VALUE":
            if address and length > 3:
                raise ProgramError("a value has three bytes")
            return (address % 2**24).to_bytes(length + 3, "little")[:length]
        case "SCALARS":
            return bytes(state.scalars[address : address + length]).ljust(length, b"\0")
        case "CELLS":
            state.fills.must_not_touch("cells_written", {address})
            return state.read_cell(address)[:length]
        case "SPONGE":
            return state.sponge.squeeze(length)
        case "STATE":
            return bytes(state.sponge.state[:length])
    if state.input is None:
        raise ProgramError("no input item is open")
    if source == "MESSAGE":
        length = len(state.input)
    if length > len(state.input):
        raise Halt(symbols()["ERROR_LENGTH"])
    data, state.input = state.input[:length], state.input[length:]
    return data


def _write(state: State, sink: str, address: int, data: bytes) -> None:
    match sink:
        case "TEST":
            state.any |= any(data)
            for at in range(0, len(data), 8):
                state.fold ^= int.from_bytes(data[at : at + 8], "little")
        case "SCALARS":
            state.write_scalars(address, data)
        case "CELLS":
            state.macs.must_not_touch("cells_read", {address})
            state.macs.must_not_touch("cells_written", {address})
            state.fills.must_not_touch("cells_written", {address})
            state.write_cell(address, data)
        case "SPONGE":
            state.sponge.absorb(data)
        case "STATE":
            state.sponge.add_to_state(data)
        case "OUTPUT":
            if item := state.controls["OUTPUT"]:
                state.outputs[item] += data
        case "AES":
            state.aes_key_and_iv = data.ljust(32, b"\0")


def _wait(state: State, sink: str, source: str, records: bool) -> None:
    from_host = source in ("INPUT", "MESSAGE")
    several_beats = sink == "CELLS" and (records or state.two_beats)
    if from_host or sink == "OUTPUT" or source == "CELLS" or several_beats:
        state.macs.wait()
    if from_host or sink == "AES":
        state.fills.wait()


def move(
    state: State, sink: str, to: int, source: str, start: int, length: int, flags: frozenset[str]
) -> None:
    records = state.count if "records" in flags else 1
    if records < 1 or (length < 1 and source != "MESSAGE"):
        raise ProgramError("a move takes at least one byte")
    if source in _SPONGE_ENDS and sink in _SPONGE_ENDS:
        raise ProgramError("the sponge cannot be both ends of a move")
    nibbles = state.nibbles and "elements" in flags and not sink == source == "SCALARS"
    packed_length = (length + 1) // 2 if nibbles else length
    if "CELLS" in (source, sink) and packed_length > state.cell_bytes:
        raise ProgramError("the move is longer than a cell")
    _wait(state, sink, source, "records" in flags)
    for _ in range(records):
        if nibbles and source == "SCALARS":
            data = field.pack(_read(state, source, start, length))
        else:
            data = _read(state, source, start, packed_length)
        if nibbles and sink == "SCALARS":
            data = field.unpack(data)[:length]
        _write(state, sink, to, data)
        to += state.d_step
        start += state.a_step * (source != "VALUE")
