#include "types.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <openssl/objects.h>

/* OpenSSL's decoders cut an OID's name to this length before they look it up. */
enum {
    LONGEST_NAME_IN_DECODERS = 49
};

#define CRUET_INSTANCE(id, ...) INDEX_##id,
enum {
#include <cruet/instances.h>
    INSTANCES
};
#undef CRUET_INSTANCE

struct key_types {
    key_type_t of[INSTANCES]; /* in the order of libcruet's table; unused where there is no OID */
    OSSL_ALGORITHM keymgmts[INSTANCES + 1], signatures[INSTANCES + 1];
    OSSL_ALGORITHM decoders[2 * INSTANCES + 4], encoders[COUNT(encoders) * INSTANCES + 1];
};

/* OpenSSL does not tell a constructor which algorithm it was called for, so each type has its own.
 * A generator and a decoder need no state but their type. */
#define CRUET_INSTANCE(id, ...)                                                                    \
    static void *decoder_##id(void *self) {                                                        \
        return &((provider_t *)self)->types->of[INDEX_##id];                                       \
    }                                                                                              \
    static void *generator_##id(void *self, int selection, const OSSL_PARAM params[] UNUSED) {     \
        return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? decoder_##id(self) : NULL;                \
    }                                                                                              \
    static void *key_##id(void *self) {                                                            \
        return keymgmt_new(decoder_##id(self));                                                    \
    }
#include <cruet/instances.h>
#undef CRUET_INSTANCE

#define CRUET_INSTANCE(id, ...)                                                                    \
    {{FUNCTION(KEYMGMT_NEW, keymgmt_new, key_##id),                                                \
      FUNCTION(KEYMGMT_GEN_INIT, keymgmt_gen_init, generator_##id)},                               \
     {FUNCTION(DECODER_NEWCTX, decoder_newctx, decoder_##id)}},
static const struct {
    OSSL_DISPATCH keymgmt[2], decoder[1];
} constructors[INSTANCES] = {
#include <cruet/instances.h>
};

/* `table` is zeroed, and so already ended. */
static void join(OSSL_DISPATCH *table, const OSSL_DISPATCH *own, size_t own_count,
                 const OSSL_DISPATCH *shared) {
    memcpy(table, own, own_count * sizeof *own);
    for (table += own_count; shared->function_id;)
        *table++ = *shared++;
}

/* What an OID means, as the Python host reads it. */
typedef struct {
    const char *dotted, *name;
    const char *instances[2]; /* a key that fits both is read as the first */
    bool is_bouncy_castles, spans_rounds;
} oid_t;

static const oid_t oids[] = {OID_ROWS};

static bool may_mean(const oid_t *oid, candidates_t instances) {
    for (size_t i = 0; i < COUNT(oid->instances) && oid->instances[i]; i++)
        for (size_t j = 0; j < instances.count; j++)
            if (!strcmp(oid->instances[i], alg_name(instances.alg[j])))
                return true;
    return false;
}

static candidates_t meant_by(const oid_t *oid) {
    candidates_t meant = {0};
    for (size_t i = 0; i < COUNT(oid->instances) && oid->instances[i]; i++)
        if (cruet_alg_find(&meant.alg[meant.count], oid->instances[i]) == CRUET_OK)
            meant.count++;
    return meant;
}

/* Null if there is none. */
static const oid_t *first_oid(const cruet_alg *alg, bool bouncy_castles) {
    for (const oid_t *oid = oids; oid < oids + COUNT(oids); oid++)
        if (oid->is_bouncy_castles == bouncy_castles && may_mean(oid, only(alg)))
            return oid;
    return NULL;
}

const char *name_of_oid(const char *oid) {
    return OBJ_nid2sn(OBJ_txt2nid(oid));
}

static bool add_name(char list[NAMES_BYTES], const char *name, int longest) {
    const size_t used = strlen(list), room = NAMES_BYTES - used;
    return (size_t)snprintf(list + used, room, "%s%.*s", used ? ":" : "", longest, name) < room;
}

/* A list of names cannot hold a colon, and one name cannot stand for two key types. */
static bool can_answer_to(const key_type_t *type, const char *name) {
    for (size_t i = 0; i < INSTANCES; i++) {
        const cruet_alg *other = cruet_alg_at(i);
        if (other != type->instances.alg[0] && !strcasecmp(name, alg_name(other)) &&
            first_oid(other, false))
            return false;
    }
    return !strchr(name, ':');
}

/* The OID names both a key and a signature. OpenSSL looks for a key's type by the OID's short or
 * long name, which are ours only if openssl.cnf or another provider has not named it first. */
static bool add_oid(key_type_t *type, const object_registry_t *registry, const char *oid,
                    const char *our_name) {
    const provider_t *provider = type->provider;
    if (!registry->create(provider->handle, oid, our_name, our_name) ||
        !registry->add_signature(provider->handle, oid, "", oid))
        return fail(provider, REASON_UNSUPPORTED, "%s is already another OID's name", our_name);
    const char *const names[] = {name_of_oid(oid), OBJ_nid2ln(OBJ_txt2nid(oid)), oid};
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i] &&
            !(can_answer_to(type, names[i]) && add_name(type->all_names, names[i], NAMES_BYTES) &&
              add_name(type->all_names, names[i], LONGEST_NAME_IN_DECODERS)))
            return fail(provider, REASON_UNSUPPORTED,
                        "%s cannot be called '%s'; in openssl.cnf, give it a short name with no "
                        "colon that is no other algorithm's",
                        oid, names[i]);
    return true;
}

static bool name_type(key_type_t *type, const object_registry_t *registry, const cruet_alg *alg) {
    const oid_t *standard = first_oid(alg, false);
    const candidates_t sharing = meant_by(standard);
    type->has_oid = sharing.alg[0] == alg;
    type->instances = type->has_oid ? sharing : only(alg);
    type->name = type->has_oid ? standard->name : alg_name(alg);
    for (const oid_t *oid = oids; type->has_oid && oid < oids + COUNT(oids); oid++)
        if (may_mean(oid, type->instances) && !add_oid(type, registry, oid->dotted, oid->name))
            return false;
    return add_name(type->all_names, type->name, NAMES_BYTES) &&
           add_name(type->all_names, alg_name(alg), NAMES_BYTES) &&
           add_name(type->signature_names, alg_name(alg), NAMES_BYTES) &&
           add_name(type->signature_names, type->all_names, NAMES_BYTES);
}

static void append(OSSL_ALGORITHM *list, const char *names, const char *properties,
                   const OSSL_DISPATCH *functions) {
    while (list->algorithm_names)
        list++;
    *list = (OSSL_ALGORITHM){names, properties, functions, NULL};
}

static void offer(struct key_types *types, size_t index) {
    key_type_t *type = &types->of[index];
    join(type->keymgmt, constructors[index].keymgmt, 2, keymgmt_functions);
    append(types->keymgmts, type->all_names, PROPERTIES, type->keymgmt);
    append(types->signatures, type->signature_names, PROPERTIES, signature_functions);
    for (size_t i = 0; i < COUNT(encoders); i++)
        append(types->encoders, type->all_names, encoders[i].property_definition,
               encoders[i].implementation);
    if (!type->has_oid)
        return;
    join(type->public_decoder, constructors[index].decoder, 1, public_decoder_functions);
    join(type->secret_decoder, constructors[index].decoder, 1, secret_decoder_functions);
    append(types->decoders, type->all_names, PROPERTIES ",input=der,structure=SubjectPublicKeyInfo",
           type->public_decoder);
    append(types->decoders, type->all_names, PROPERTIES ",input=der,structure=PrivateKeyInfo",
           type->secret_decoder);
}

bool types_create(provider_t *provider, const object_registry_t *registry) {
    struct key_types *types = provider->types = allocate(provider, sizeof *types);
    if (!types)
        return false;
    for (size_t i = 0; i < INSTANCES; i++) {
        if (!first_oid(cruet_alg_at(i), false))
            continue;
        types->of[i].provider = provider;
        if (!name_type(&types->of[i], registry, cruet_alg_at(i)))
            return false;
        offer(types, i);
    }
    /* A decoder needs the name of some key type, but may then deliver any. */
    append(types->decoders, type_of(provider, cruet_alg_default())->all_names,
           PROPERTIES ",input=der,structure=CruetSealedKey", sealed_decoder_functions);
    append(types->decoders, "DER", PROPERTIES ",input=pem", pem_decoder_functions);
    append(types->decoders, "PEM", PROPERTIES ",input=pem", encrypted_decoder_functions);
    return true;
}

const OSSL_ALGORITHM *types_algorithms(const struct key_types *types, int operation) {
    static const OSSL_ALGORITHM stores[] = {{"cruet", PROPERTIES, store_functions, NULL}, {0}};
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return types->keymgmts;
    case OSSL_OP_SIGNATURE:
        return types->signatures;
    case OSSL_OP_DECODER:
        return types->decoders;
    case OSSL_OP_ENCODER:
        return types->encoders;
    case OSSL_OP_STORE:
        return stores;
    default:
        return NULL;
    }
}

const key_type_t *type_of(const provider_t *provider, const cruet_alg *alg) {
    for (size_t i = 0; alg && i < INSTANCES; i++) {
        const key_type_t *type = &provider->types->of[i];
        if (type->has_oid && (type->instances.alg[0] == alg || type->instances.alg[1] == alg))
            return type;
    }
    return NULL;
}

candidates_t type_instances_with_oid(const key_type_t *type, const char *dotted) {
    for (const oid_t *oid = oids; oid < oids + COUNT(oids); oid++)
        if (!strcmp(oid->dotted, dotted) && may_mean(oid, type->instances))
            return meant_by(oid);
    return (candidates_t){0};
}

const char *oid_to_write(candidates_t instances, bool for_bouncy_castle) {
    const bool round_is_known = instances.count == 1;
    const oid_t *own =
        for_bouncy_castle && round_is_known ? first_oid(instances.alg[0], true) : NULL;
    return (own ? own : first_oid(instances.alg[0], false))->dotted;
}

bool is_one_scheme(candidates_t instances) {
    return instances.count == 1 || !first_oid(instances.alg[0], false)->spans_rounds;
}

short_text_t name_candidates(candidates_t instances) {
    short_text_t names;
    const bool two = instances.count == 2;
    snprintf(names.text, sizeof names.text, "%s%s%s", alg_name(instances.alg[0]), two ? " or " : "",
             two ? alg_name(instances.alg[1]) : "");
    return names;
}

unsigned alg_security_bits(const cruet_alg *alg) {
    const size_t level = cruet_alg_param(alg, CRUET_PARAM_LEVEL);
    if (cruet_alg_param(alg, CRUET_PARAM_STANDING) == CRUET_STANDING_BELOW_LEVEL)
        return level == 5 ? 192 : level == 3 ? 128 : 112;
    return level == 5 ? 256 : level == 3 ? 192 : 128;
}
