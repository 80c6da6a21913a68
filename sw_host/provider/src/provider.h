/* The provider's state, which every other part reaches through a key or a key type. */
#ifndef CRUET_PROVIDER_H
#define CRUET_PROVIDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <openssl/core_dispatch.h>

#include "address.h"
#include "host.h"

/* A row of an OSSL_DISPATCH table. The conditional has the compiler check the function's type. */
#define FUNCTION(ID, type, function)                                                               \
    {OSSL_FUNC_##ID, (void (*)(void))(1 ? function : (OSSL_FUNC_##type##_fn *)NULL)}
#define END_OF_FUNCTIONS {0, NULL}

#define PROPERTIES "provider=cruet"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define UNUSED __attribute__((unused))

/* Bytes that belong to someone else. `data` is null if there are none. */
typedef struct {
    const uint8_t *data;
    size_t len;
} span_t;

typedef struct {
    const OSSL_CORE_HANDLE *handle;
    OSSL_LIB_CTX *library; /* a mirror of the application's, for ciphers and randomness */
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_vset_error_fn *set_error;
    struct key_types *types;
    address_t agent_address;
    bool for_bouncy_castle; /* write public keys and signature OIDs as it needs them */
} provider_t;

typedef enum {
    REASON_BAD_KEY = 1,
    REASON_ROUND_UNKNOWN,
    REASON_UNSUPPORTED,
    REASON_BAD_SIGNATURE,
    REASON_PASSPHRASE,
    REASON_AGENT,
    REASON_FAILED,
} reason_t;

/* Adds an error to OpenSSL's queue, and returns false. */
__attribute__((format(printf, 3, 4))) bool fail(const provider_t *provider, reason_t reason,
                                                const char *format, ...);

/* Zeroed memory, or null and an error. */
void *allocate(const provider_t *provider, size_t size);

/* Each file's part of what the provider offers. */
extern const OSSL_DISPATCH keymgmt_functions[], signature_functions[], store_functions[];
extern const OSSL_DISPATCH public_decoder_functions[], secret_decoder_functions[];
extern const OSSL_DISPATCH sealed_decoder_functions[], pem_decoder_functions[];
extern const OSSL_DISPATCH encrypted_decoder_functions[];
extern const OSSL_ALGORITHM encoders[7]; /* without their names */
OSSL_FUNC_provider_get_capabilities_fn tls_capabilities;

#endif
