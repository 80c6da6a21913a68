; MAYO. Its column of schemes.s names the procedures that common/ reaches.

.include "layout.s"
.include "configure.s"
.include "hash.s"
.include "whip.s"
.include "sign.s"
.include "sweep.s"
.include "band.s"
.include "linear_part.s"
.include "system.s"
.include "verify.s"
