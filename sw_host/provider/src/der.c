#include "der.h"

#include <string.h>

#include <openssl/asn1t.h>
#include <openssl/err.h>
#include <openssl/x509.h>

/* OpenSSL's own X509_PUBKEY would call the decoders again, and its PKCS#8 lacks version 2. */
typedef struct {
    X509_ALGOR *algorithm;
    ASN1_BIT_STRING *key;
} public_info;

typedef struct {
    ASN1_INTEGER *version;
    X509_ALGOR *algorithm;
    ASN1_OCTET_STRING *key;
    STACK_OF(X509_ATTRIBUTE) * attributes;
    ASN1_BIT_STRING *public_key;
} secret_info;

static int wipe_before_free(int event, ASN1_VALUE **value, const ASN1_ITEM *item UNUSED,
                            void *argument UNUSED) {
    const ASN1_OCTET_STRING *key = event == ASN1_OP_FREE_PRE ? ((secret_info *)*value)->key : NULL;
    if (key && ASN1_STRING_length(key))
        OPENSSL_cleanse((void *)ASN1_STRING_get0_data(key), (size_t)ASN1_STRING_length(key));
    return 1;
}

/* clang-format off */
ASN1_SEQUENCE(public_info) = {
    ASN1_SIMPLE(public_info, algorithm, X509_ALGOR),
    ASN1_SIMPLE(public_info, key, ASN1_BIT_STRING),
} static_ASN1_SEQUENCE_END(public_info)

ASN1_SEQUENCE_cb(secret_info, wipe_before_free) = {
    ASN1_SIMPLE(secret_info, version, ASN1_INTEGER),
    ASN1_SIMPLE(secret_info, algorithm, X509_ALGOR),
    ASN1_SIMPLE(secret_info, key, ASN1_OCTET_STRING),
    ASN1_IMP_SET_OF_OPT(secret_info, attributes, X509_ATTRIBUTE, 0),
    ASN1_IMP_OPT(secret_info, public_key, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END_cb(secret_info, secret_info)

static span_t contents(const ASN1_STRING *string) {
    /* clang-format on */
    const int len = string ? ASN1_STRING_length(string) : 0;
    return (span_t){len ? ASN1_STRING_get0_data(string) : NULL, (size_t)len};
}

/* What is inside, if `outer` is exactly one OCTET STRING. Otherwise `outer` itself. */
static span_t unwrapped(span_t outer) {
    const uint8_t *inner = outer.data;
    long len;
    int tag, class;
    if (!outer.len || outer.data[0] != V_ASN1_OCTET_STRING)
        return outer;
    ERR_set_mark();
    const int flags = ASN1_get_object(&inner, &len, &tag, &class, (long)outer.len);
    ERR_pop_to_mark();
    return !flags && inner + len == outer.data + outer.len ? (span_t){inner, (size_t)len} : outer;
}

/* Bouncy Castle puts a MAYO public key in an OCTET STRING. A bare key may look like one by chance,
 * but then has the right length as it is. */
static span_t public_key_in(const ASN1_BIT_STRING *bits, candidates_t instances) {
    const span_t outer = contents(bits);
    for (size_t i = 0; i < instances.count; i++)
        if (outer.len == cruet_alg_param(instances.alg[i], CRUET_PARAM_PUBLIC_KEY_BYTES))
            return outer;
    return unwrapped(outer);
}

static candidates_t instances_of(const pkey_t *key, const X509_ALGOR *algorithm) {
    char oid[64] = "";
    OBJ_obj2txt(oid, sizeof oid, algorithm->algorithm, 1);
    return type_instances_with_oid(key->type, oid);
}

static void *read_quietly(const ASN1_ITEM *item, BIO *input) {
    ERR_set_mark();
    void *value = ASN1_item_d2i_bio(item, input, NULL);
    ERR_pop_to_mark();
    return value;
}

der_outcome_t der_read_public(pkey_t *key, BIO *input) {
    public_info *info = read_quietly(ASN1_ITEM_rptr(public_info), input);
    const candidates_t instances = info ? instances_of(key, info->algorithm) : (candidates_t){0};
    der_outcome_t outcome = DER_FOREIGN;
    if (instances.count)
        outcome = key_set_public(key, instances, public_key_in(info->key, instances)) ? DER_READ
                                                                                      : DER_REFUSED;
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(public_info));
    return outcome;
}

static bool set_secret(pkey_t *key, candidates_t instances, const secret_info *info) {
    const long version = ASN1_INTEGER_get(info->version);
    if (version != 0 && version != 1)
        return fail(key->provider, REASON_BAD_KEY, "the key is damaged, or of a later PKCS#8");
    const span_t outer = contents(info->key);
    const span_t secret = fits_secret_key(instances, outer.len) ? outer : unwrapped(outer);
    return key_set_secret(key, instances, secret, public_key_in(info->public_key, instances));
}

der_outcome_t der_read_secret(pkey_t *key, BIO *input) {
    secret_info *info = read_quietly(ASN1_ITEM_rptr(secret_info), input);
    const candidates_t instances = info ? instances_of(key, info->algorithm) : (candidates_t){0};
    der_outcome_t outcome = DER_FOREIGN;
    if (instances.count)
        outcome = set_secret(key, instances, info) ? DER_READ : DER_REFUSED;
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(secret_info));
    return outcome;
}

static bool set_algorithm(X509_ALGOR *algorithm, const pkey_t *key, bool for_bouncy_castle) {
    ASN1_OBJECT *oid = OBJ_txt2obj(oid_to_write(key->instances, for_bouncy_castle), 1);
    return oid && X509_ALGOR_set0(algorithm, oid, V_ASN1_UNDEF, NULL);
}

int der_encode_algorithm(const pkey_t *key, uint8_t **der) {
    X509_ALGOR *algorithm = X509_ALGOR_new();
    const bool set = algorithm && set_algorithm(algorithm, key, key->provider->for_bouncy_castle);
    const int len = set ? i2d_X509_ALGOR(algorithm, der) : 0;
    X509_ALGOR_free(algorithm);
    return len;
}

/* A new buffer with the public key, after the secret key if wanted, in an OCTET STRING if wanted.
 */
static uint8_t *key_bytes(const pkey_t *key, bool with_secret, bool wrap, int *len) {
    const size_t secret_len = with_secret ? key->secret_len : 0;
    const int inner = (int)(secret_len + key->public_len);
    *len = wrap ? ASN1_object_size(0, inner, V_ASN1_OCTET_STRING) : inner;
    uint8_t *data = allocate(key->provider, (size_t)*len), *next = data;
    if (!data)
        return NULL;
    if (wrap)
        ASN1_put_object(&next, 0, inner, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);
    if (with_secret)
        memcpy(next, key->secret, secret_len);
    memcpy(next + secret_len, key->public, key->public_len);
    return data;
}

/* X509_PUBKEY knows to keep the zero bits at the end of a key, which a bare BIT STRING drops. */
int der_encode_public(const pkey_t *key, uint8_t **der) {
    const bool for_bouncy_castle = key->provider->for_bouncy_castle;
    const bool mayo =
        cruet_alg_param(key->instances.alg[0], CRUET_PARAM_SCHEME) == CRUET_SCHEME_MAYO;
    int bits_len, len = 0;
    uint8_t *bits = key_bytes(key, false, mayo && for_bouncy_castle, &bits_len);
    X509_PUBKEY *info = X509_PUBKEY_new();
    if (info && bits && X509_PUBKEY_set0_param(info, NULL, V_ASN1_UNDEF, NULL, bits, bits_len)) {
        bits = NULL;
        X509_ALGOR *algorithm;
        X509_PUBKEY_get0_param(NULL, NULL, NULL, &algorithm, info);
        len = set_algorithm(algorithm, key, for_bouncy_castle) ? i2d_X509_PUBKEY(info, der) : 0;
    }
    OPENSSL_free(bits);
    X509_PUBKEY_free(info);
    return len;
}

int der_encode_secret(const pkey_t *key, uint8_t **der) {
    secret_info *info = (secret_info *)ASN1_item_new(ASN1_ITEM_rptr(secret_info));
    int pair_len, len = 0;
    uint8_t *pair = info ? key_bytes(key, true, true, &pair_len) : NULL;
    if (pair) {
        ASN1_STRING_set0(info->key, pair, pair_len);
        if (ASN1_INTEGER_set(info->version, 0) && set_algorithm(info->algorithm, key, false))
            len = ASN1_item_i2d((ASN1_VALUE *)info, der, ASN1_ITEM_rptr(secret_info));
    }
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(secret_info));
    return len;
}
