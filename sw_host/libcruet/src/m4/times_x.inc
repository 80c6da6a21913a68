// Multiplication of a word of packed elements by x, in the field of `bits`-bit elements.
// Both macros destroy r10.

// sum += x word. Destroys `word`.
.macro add_times_x bits, sum, word
    .if \bits == 4
    and r10, \word, #0x88888888
    eor \word, \word, r10
    eor \sum, \sum, \word, lsl #1
    eor \sum, \sum, r10, lsr #2
    eor \sum, \sum, r10, lsr #3
    .else
    uadd8 \word, \word, \word
    eor \sum, \sum, \word
    eor r10, \sum, #0x1b1b1b1b
    sel \sum, r10, \sum
    .endif
.endm

// product = x word.
.macro times_x bits, product, word
    .if \bits == 4
    and r10, \word, #0x88888888
    eor \product, \word, r10
    eor r10, r10, r10, lsr #1
    lsl \product, \product, #1
    eor \product, \product, r10, lsr #2
    .else
    uadd8 \product, \word, \word
    eor r10, \product, #0x1b1b1b1b
    sel \product, r10, \product
    .endif
.endm
