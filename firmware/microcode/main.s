; The coprocessor's program: UOV and MAYO, for any parameters. Names follow the specifications: v
; vinegar and o oil variables, n = v + o, m equations, k copies of the map (UOV: o = m and k = 1).

.include "common/macros.s"
.include "common/layout.s"

; An operation starts at the address that is its command code.
    jump    wipe
    jump    keygen
    jump    export
    jump    load_secret
    jump    load_public
    jump    sign
    jump    verify
    jump    check
    jump    sign_hashed
    jump    verify_hashed
    jump    expand
    halt    ERROR_PARAMETERS                    ; DERIVE
    halt    ERROR_SEQUENCE                      ; 12, 14 and 15 are free
    jump    fingerprint
    halt    ERROR_SEQUENCE
    halt    ERROR_SEQUENCE

.include "common/checks.s"
.include "common/configure.s"
.include "common/seeds.s"
.include "common/audit.s"
.include "common/message.s"
.include "common/release.s"
.include "common/rows.s"
.include "common/keygen.s"
.include "common/p3.s"
.include "common/load.s"
.include "common/evaluate.s"
.include "common/wipe.s"

.include "uov/configure.s"
.include "uov/expanded.s"
.include "uov/hashed.s"
.include "uov/system.s"
.include "uov/checksum.s"
.include "uov/sign.s"
.include "uov/verify.s"

.include "mayo/configure.s"
.include "mayo/hash.s"
.include "mayo/whip.s"
.include "mayo/sign.s"
.include "mayo/sweep.s"
.include "mayo/system.s"
.include "mayo/verify.s"

.include "common/caches.s"
.include "common/commands.s"
