/* MAYO as a signature scheme of TLS 1.3, which OpenSSL 3.2 and later ask a provider about. */
#include <string.h>

#include <openssl/params.h>
#include <openssl/prov_ssl.h>

#include "types.h"

/* The code points that oqs-provider gives these instances, from the range for private use. */
static const struct {
    const char *name;
    unsigned code_point;
} schemes[] = {
    {"mayo-r3-1", 0xff7b}, {"mayo-r3-2", 0xff7c}, {"mayo-r3-3", 0xff7d}, {"mayo-r3-5", 0xff7e},
    {"mayo-r2-1", 0xff32}, {"mayo-r2-2", 0xff33}, {"mayo-r2-3", 0xff34}, {"mayo-r2-5", 0xff35},
};

/* The parameters' names are spelled out because the headers of OpenSSL 3.0 lack them. */
static int announce(const cruet_alg *alg, unsigned code_point, OSSL_CALLBACK *callback,
                    void *argument) {
    char *name = (char *)alg_name(alg), *oid = (char *)cruet_alg_text(alg, CRUET_TEXT_OID);
    unsigned bits = alg_security_bits(alg);
    int earliest = TLS1_3_VERSION, no_limit = 0, never = -1;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string("tls-sigalg-iana-name", name, 0),
        OSSL_PARAM_construct_utf8_string("tls-sigalg-name", (char *)name_of_oid(oid), 0),
        OSSL_PARAM_construct_utf8_string("tls-sigalg-oid", oid, 0),
        OSSL_PARAM_construct_uint("tls-sigalg-code-point", &code_point),
        OSSL_PARAM_construct_uint("tls-sigalg-sec-bits", &bits),
        OSSL_PARAM_construct_int("tls-min-tls", &earliest),
        OSSL_PARAM_construct_int("tls-max-tls", &no_limit),
        OSSL_PARAM_construct_int("tls-min-dtls", &never),
        OSSL_PARAM_construct_int("tls-max-dtls", &never),
        OSSL_PARAM_END,
    };
    return callback(params, argument);
}

int tls_capabilities(void *self UNUSED, const char *capability, OSSL_CALLBACK *callback,
                     void *argument) {
    if (strcmp(capability, "TLS-SIGALG"))
        return 1; /* OpenSSL would take 0 for a failure, and make no TLS context at all */
    for (size_t i = 0; i < COUNT(schemes); i++) {
        const cruet_alg *alg;
        if (cruet_alg_find(&alg, schemes[i].name) == CRUET_OK &&
            !announce(alg, schemes[i].code_point, callback, argument))
            return 0;
    }
    return 1;
}
