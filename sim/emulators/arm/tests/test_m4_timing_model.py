"""The meter on short sequences whose timing Arm's Technical Reference Manual gives."""

import pytest

from cruet.toolchain.cache import cached_build
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.builds import M4

# Each has its instruction count and its cycles. r4 points to aligned RAM and r5 is 4.
SEQUENCES = {
    "arithmetic": ("adds r0, r1; eor r0, r1, r2, ror #7; uadd8 r0, r1, r2; sel r0, r1, r2", 4, 4),
    "multiplications": ("mul r0, r1, r2; umull r0, r1, r2, r3; umlal r0, r1, r2, r3", 3, 3),
    "multiply and add": ("mla r0, r1, r2, r3; mls r0, r1, r2, r3", 2, 2),
    "slowest division": ("udiv r0, r4, r5", 1, 12),
    "load": ("ldr r0, [r4]", 1, 2),
    "two loads": ("ldr r0, [r4]; ldr r1, [r4, #4]", 2, 3),
    "three loads": ("ldr r0, [r4, r5]; ldrb r8, [r4]; ldrsh r2, [r4, r5]", 3, 4),
    "loads apart": ("ldr r0, [r4]; adds r0, #1; ldr r1, [sp]", 3, 5),
    "stores with an immediate offset": ("str r0, [r4]; str r8, [r4, #4]; strb r0, [r4], #4", 3, 3),
    "stores with a register offset": ("str r0, [r4, r5]; str r8, [r4, r5, lsl #2]", 2, 4),
    "load then store": ("ldr r0, [r4, r5]; str r0, [r4, #20]", 2, 3),
    "load then indexed store": ("ldr r0, [r4, r5]; str r1, [r4, r5]", 2, 3),
    "store then load": ("str r0, [r4]; ldr r1, [r4]", 2, 3),
    "double words": ("ldrd r0, r1, [r4]; strd r0, r1, [r4]", 2, 6),
    "load multiple": ("ldm r4, {r0-r3, r8}; ldr r0, [r4]", 2, 8),
    "push and pop": ("push {r0-r2}; pop {r0-r2}", 2, 8),
    "word on a halfword boundary": ("ldr r0, [r4, #2]", 1, 3),
    "word on a byte boundary": ("ldr r0, [r4, #1]; str r0, [r4, #3]", 2, 7),
    "halfword on a byte boundary": ("ldrh r0, [r4, #1]", 1, 3),
    "IT block taken": ("tst r5, #4; itt ne; eorne r1, r1, r2; eorne r1, r1, r3", 4, 4),
    "IT block skipped": ("tst r5, #1; itt ne; eorne r1, r1, r2; eorne r1, r1, r3", 4, 4),
    "skipped load": ("cmp r5, r5; it ne; ldmne r4, {r0-r3}", 3, 3),
    "branch not taken": ("cmp r5, r5; bne 1f; nop; 1:", 3, 3),
    "branch taken": ("cmp r5, r5; beq 1f; nop; 1:", 2, 4),
    "loop": ("movs r0, #10; 1: subs r0, #1; bne 1b", 21, 39),
    "call": ("bl 1f; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:", 4, 14),
    "table branch": ("movs r0, #0; tbb [pc, r0]; .byte 2, 0; nop; nop", 3, 6),
    "across pages": (
        ".rept 700; eor r8, r9; adds r0, #1; .endr; .rept 700; eor r8, r9; .endr",
        2100,
        2100,
    ),
}


@pytest.fixture(scope="module")
def measured():
    """Each sequence's instructions and cycles, less those of an empty one."""
    lines = [".syntax unified", ".global guest_main", ".thumb_func", "guest_main:"]
    lines.append("push {r4-r8, lr}; mov r4, r1; movs r5, #4")
    for code in ("", *(code for code, _, _ in SEQUENCES.values())):
        lines.append(f"bl meter_start; {code}; bl meter_stop")
    lines.append("movs r0, #0; pop {r4-r8, pc}\n")
    text = "\n".join(lines)
    folder = cached_build("arm/sequences", [], lambda to: (to / "all.S").write_text(text), text)
    _, (empty, *rest) = emulate.execute(
        M4, builds.guest(M4, "sequences", [folder / "all.S"]), metered=True
    )
    costs = [(each.instructions - empty.instructions, each.cycles - empty.cycles) for each in rest]
    return dict(zip(SEQUENCES, costs, strict=True))


@pytest.mark.parametrize("name", SEQUENCES)
def test_sequence(measured, name):
    assert measured[name] == SEQUENCES[name][1:]
