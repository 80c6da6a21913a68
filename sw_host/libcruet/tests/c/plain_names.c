/* A program written for any NIST submission, on the operating system's randomness. */
#include <stdio.h>
#include <string.h>

#define CRUET_NIST_INSTANCE mayo_r3_1
#include <cruet/nist.h>

int main(void) {
    static unsigned char pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], other[sizeof sk];
    unsigned char sm[CRYPTO_BYTES + 6], m[sizeof sm];
    unsigned long long smlen, mlen;
    if (crypto_sign_keypair(pk, other) || crypto_sign_keypair(pk, sk) ||
        !memcmp(sk, other, sizeof sk) ||
        crypto_sign(sm, &smlen, (const unsigned char *)"hello", 6, sk) ||
        crypto_sign_open(m, &mlen, sm, smlen, pk))
        return 1;
    printf("%s %s\n", CRYPTO_ALGNAME, (const char *)m);
    return 0;
}
