; MAYO's hashes. The digest, salt, seed and counter lie one after another, so each hash is one move.

.equ LINEAR_TERM_VERSION, 3
.equ KEY_AND_IV_BYTES,    32

.macro find_digest
.local digest, digest_bytes
    param   digest_bytes, 0, PARAM_DIGEST_BYTES
    sub     digest, salt, digest_bytes
.endm

; The digest, from a host that has hashed the message.
.proc read_digest
    open    ITEM_DIGEST
    find_digest
    move    scalars[digest], input, digest_bytes
    close
    ret
.endproc

; Hashes from the digest up to address `end`.
.proc hash_from_digest
.in     end
.local  length
    find_digest
    sub     length, end, digest
    clear
    move    sponge, scalars[digest], length
    pad
    ret
.endproc

; t = SHAKE256(digest, salt), to cell `work`. In round 3 the hash goes on to key the linear term,
; and AES starts on its n cells, at `lambda`. That is 0 in the earlier rounds.
.proc hash_target
.in     ring
.out    lambda
.local  version, linear_version
    call    hash_from_digest, end=SEED
    param   version, 0, PARAM_VERSION
    li      linear_version, LINEAR_TERM_VERSION
    li      lambda, 0
    move    cells[work], sponge, cell_bytes
    bne     version, linear_version, .done
    move    aes, sponge, KEY_AND_IV_BYTES
    add     lambda, ring, list_cells
    fill    lambda, 0, n
.done:
    ret
.endproc

; Adds `count` cells of the linear term to those from `to` on, `step` apart. Each u(0, j) has the
; half `rows`_0 . s_j, so adding the term to `rows`_0 adds it to all of them.
.macro add_linear_term, to, step, from, count
    shape   \count, 1
    steps   \step, 1, 0
    mac.acc \to, \from, ONE
.endm

; O, from the sponge to `oil`. It is drawn by rows, and the array needs its columns. Those are
; written SCALAR_PITCH apart, and then closed up.
.proc mayo_squeeze_oil
.local  by_rows
    li      by_rows, OIL_BY_ROWS
    move.elements scalars[by_rows], sponge, p2_cells
    shape   v, 0
    steps   1, o, 0
    move.records column[oil], scalars[by_rows], o
    shape   o, 0
    steps   v, SCALAR_PITCH, 0
    move.records scalars[oil], scalars[oil], v
    ret
.endproc

; Leaves the sponge about to give the w_i and r: SHAKE256(digest, salt, seed, counter). The first
; attempt finds the host's randomness in the salt's place, and hashes that to make the salt.
.proc hash_vinegar
.in     attempt
.local  counter
    addi    counter, seed_bytes, SEED
    bnez    attempt, .salted
    call    hash_from_digest, end=counter
    .declassify the salt is part of the signature
    move    scalars[salt], sponge, salt_bytes
.salted:
    move    scalars[counter], value[attempt], 1
    addi    hash_from_digest.end, counter, 1
    call    hash_from_digest
    ret
.endproc

; The w_i, to `vinegar_cells`: the first piece of each, then the second. They are hashed again while
; the array works, since a copy from scalar memory would stop it.
.proc vinegar_to_cells
.in     vinegar_cells
.local  first, to, vectors, left, length
    addi    hash_from_digest.end, seed_bytes, SEED + 1
    call    hash_from_digest
    mov     first, vinegar_cells
    mov     vectors, k
.vector:
    mov     to, first
    mov     left, v
.piece:
    min     length, left, m
    move.elements cells[to], sponge, length
    add     to, to, k
    sub     left, left, length
    bnez    left, .piece
    addi    first, first, 1
    loop    vectors, .vector
    ret
.endproc
