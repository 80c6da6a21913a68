/* long_message INSTANCE: signs 4 GiB + 1 zero bytes by pieces, in bounded memory, and verifies them
 * in one call. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "harness.h"

enum {
    PIECE = 1 << 20,
    MAX_KILOBYTES = 4096
};

int main(int argc, char **argv) {
    const size_t length = ((size_t)4 << 30) + 1;
    CHECK(argc == 2);
    /* Every page of this is the kernel's one page of zeros. */
    const uint8_t *zeros =
        mmap(NULL, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(zeros != MAP_FAILED);
    session s = open_session(find(argv[1]), NULL);
    CHECK_OK(keygen(&s));

    struct rusage before, after;
    CHECK(!getrusage(RUSAGE_SELF, &before));
    for (size_t left = length; left; left -= left < PIECE ? left : PIECE)
        CHECK_OK(cruet_absorb(s.ctx, zeros, left < PIECE ? left : PIECE));
    CHECK_OK(cruet_sign(s.ctx, BOTH(s.signature), BOTH(s.secret_key), BOTH(s.salt)));
    CHECK(!getrusage(RUSAGE_SELF, &after) && after.ru_maxrss - before.ru_maxrss < MAX_KILOBYTES);

    CHECK_OK(cruet_absorb(s.ctx, zeros, length));
    CHECK_OK(cruet_verify(s.ctx, BOTH(s.signature), BOTH(s.public_key)));
    /* What a 32-bit length would have signed. */
    CHECK_OK(cruet_absorb(s.ctx, zeros, 1));
    CHECK(cruet_verify(s.ctx, BOTH(s.signature), BOTH(s.public_key)) == CRUET_ERROR_SIGNATURE);
    close_session(&s);
    return 0;
}
