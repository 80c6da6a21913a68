/* UOV sets that are in no table. */
#include "alg.h"

#define CRUET_INSTANCE(...)
#include "cruet/instances.h"

typedef struct {
    cruet_alg alg;
    char name[sizeof "uov-paper-q256n512m256-classic-aes4"];
} custom_alg;

_Static_assert(sizeof(custom_alg) <= sizeof(cruet_alg_storage), "the storage must hold a row");

static char *append(char *end, const char *text) {
    while (*text)
        *end++ = *text++;
    *end = '\0';
    return end;
}

static char *append_number(char *end, const char *prefix, size_t number) {
    char digits[4] = {0}, *first = digits + 3;
    for (; number; number /= 10)
        *--first = (char)('0' + number % 10);
    return append(append(end, prefix), first);
}

/* For example "uov-r3-q256n100m40-pkc-skc". */
static void write_name(char *end, const cruet_alg *alg) {
    end = alg->round == 1 ? append(end, "uov-paper") : append_number(end, "uov-r", alg->round);
    end = append_number(end, "-q", alg->field);
    end = append_number(end, "n", alg->n);
    end = append_number(end, "m", alg->m);
    end = append(end, alg->compact_public_key ? "-pkc" : "-classic");
    end = append(end, alg->compact_secret_key ? "-skc" : "");
    append(end, alg->aes_rounds == 4 ? "-aes4" : "");
}

cruet_status cruet_alg_custom_uov(const cruet_alg **alg, cruet_alg_storage *storage,
                                  const cruet_alg *like, size_t field, size_t n, size_t m) {
    if (!alg || !storage || !like || like->scheme != CRUET_SCHEME_UOV)
        return CRUET_ERROR_ARGUMENT;
    if (m == 0 || m >= n || n > CRUET_MAX_VARIABLES || m > CRUET_MAX_EQUATIONS)
        return CRUET_ERROR_ARGUMENT;
    if (field != 256 && (field != 16 || n % 2 || m % 2))
        return CRUET_ERROR_ARGUMENT;

    cruet_alg row = *like;
    row.nist_name = row.liboqs_name = row.provider_name = row.oid = NULL;
    row.security = "a custom set: its security has not been estimated";
    row.standing = CRUET_STANDING_UNKNOWN;
    row.level = 0;
    row.field = (uint16_t)field;
    row.n = (uint16_t)n;
    row.m = row.o = (uint16_t)m;
    row.public_key_bytes = (uint32_t)CRUET_UOV_PK(field, n, m, row.compact_public_key);
    row.secret_key_bytes = (uint32_t)CRUET_UOV_SK(field, n, m, row.round, row.compact_secret_key);
    row.signature_bytes = (uint32_t)CRUET_UOV_SIGNATURE(field, n);
    row.expanded_public_key_bytes = (uint32_t)CRUET_UOV_PK(field, n, m, false);
    row.expanded_secret_key_bytes = (uint32_t)CRUET_UOV_SK(field, n, m, row.round, false);

    custom_alg *custom = (custom_alg *)storage;
    custom->alg = row;
    custom->alg.name = custom->name;
    write_name(custom->name, &row);
    *alg = &custom->alg;
    return CRUET_OK;
}
