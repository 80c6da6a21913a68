// Bitsliced GF(16) on the Cortex-M4: 32 elements in four registers, one for each bit.
//
// The method is that of "Rainbow on Cortex-M4" (Chou, Kannwischer and Yang, 2021). Each bit of the
// scalar conditionally adds one multiple of the cell. A skipped instruction still takes its cycle,
// so the time does not depend on the scalar. Here one shift sets the flags for two bits.

sum0 .req r0
sum1 .req r1
sum2 .req r2
sum3 .req r3
x0 .req r4 // the cell
x1 .req r5
x2 .req r6
x3 .req r7
t0 .req r8
t1 .req r9
scalar .req r10

.macro swap_bits low, high, distance, mask
    eor t0, \high, \low, lsr #\distance
    and t0, t0, #\mask
    eor \high, \high, t0
    eor \low, \low, t0, lsl #\distance
.endm

// Between packed nibbles and planes, like rainbow_transpose. It is its own inverse.
.macro transpose w0, w1, w2, w3
    swap_bits \w0, \w1, 1, 0x55555555
    swap_bits \w2, \w3, 1, 0x55555555
    swap_bits \w0, \w2, 2, 0x33333333
    swap_bits \w1, \w3, 2, 0x33333333
.endm

.macro add_if condition, p0, p1, p2, p3
    itttt \condition
    eor\condition sum0, sum0, \p0
    eor\condition sum1, sum1, \p1
    eor\condition sum2, sum2, \p2
    eor\condition sum3, sum3, \p3
.endm

// sum += scalar x in the tower field. Destroys x0, x1, t0, t1 and the scalar.
.macro multiply_tower
    lsls t0, scalar, #31
    eor t0, x0, x1
    eor t1, x2, x3
    add_if mi, x0, x1, x2, x3 // x
    add_if cs, x1, t0, x3, t1 // a x
    lsls scalar, scalar, #29
    eor x0, x0, x2
    eor x1, x1, x3
    eor t0, t0, t1
    add_if mi, x3, t1, x0, x1 // b x
    add_if cs, t1, x2, x1, t0 // a b x
.endm
