/* The module's entry point. See docs/openssl.md. */
#include "provider.h"

#include <stdlib.h>
#include <string.h>

#include <cruet.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>

#include "process.h"
#include "types.h"

bool fail(const provider_t *provider, reason_t reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    provider->new_error(provider->handle);
    provider->set_error(provider->handle, reason, format, arguments);
    va_end(arguments);
    return false;
}

void *allocate(const provider_t *provider, size_t size) {
    void *memory = OPENSSL_zalloc(size);
    if (!memory)
        fail(provider, REASON_FAILED, "out of memory");
    return memory;
}

static const OSSL_ITEM *reason_strings(void *self UNUSED) {
    static const OSSL_ITEM reasons[] = {
        {REASON_BAD_KEY, "bad key"},
        {REASON_ROUND_UNKNOWN, "the key's round is unknown"},
        {REASON_UNSUPPORTED, "not supported"},
        {REASON_BAD_SIGNATURE, "the signature is not valid"},
        {REASON_PASSPHRASE, "passphrase or PIN"},
        {REASON_AGENT, "cruet agent"},
        {REASON_FAILED, "failed"},
        {0, NULL},
    };
    return reasons;
}

static const OSSL_PARAM *gettable_params(void *self UNUSED) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    return params;
}

static bool set_text(OSSL_PARAM params[], const char *name, const char *text) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *self UNUSED, OSSL_PARAM params[]) {
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return set_text(params, OSSL_PROV_PARAM_NAME, "Cruet: UOV and MAYO") &&
           set_text(params, OSSL_PROV_PARAM_VERSION, cruet_version()) &&
           set_text(params, OSSL_PROV_PARAM_BUILDINFO, cruet_backend_at(0)) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

static const OSSL_ALGORITHM *query_operation(void *self, int operation, int *no_cache) {
    *no_cache = 0;
    return types_algorithms(((provider_t *)self)->types, operation);
}

static void teardown(void *self) {
    provider_t *provider = self;
    OPENSSL_free(provider->types);
    OSSL_LIB_CTX_free(provider->library);
    OPENSSL_free(provider);
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(PROVIDER_TEARDOWN, provider_teardown, teardown),
    FUNCTION(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable_params),
    FUNCTION(PROVIDER_GET_PARAMS, provider_get_params, get_params),
    FUNCTION(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
    FUNCTION(PROVIDER_GET_REASON_STRINGS, provider_get_reason_strings, reason_strings),
    FUNCTION(PROVIDER_GET_CAPABILITIES, provider_get_capabilities, tls_capabilities),
    END_OF_FUNCTIONS,
};

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *core, int id) {
    while (core->function_id && core->function_id != id)
        core++;
    return core;
}

/* Another major version has another libcrypto, and two in one process crash as it ends. */
static bool fits_the_core(const provider_t *provider, const OSSL_DISPATCH *core) {
    char *version = "";
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_CORE_VERSION, &version, 0),
                           OSSL_PARAM_END};
    OSSL_FUNC_core_get_params(find(core, OSSL_FUNC_CORE_GET_PARAMS))(provider->handle, params);
    return atoi(version) == OPENSSL_VERSION_MAJOR ||
           fail(provider, REASON_UNSUPPORTED,
                "this module is for OpenSSL %d; build it again against %s", OPENSSL_VERSION_MAJOR,
                version);
}

static bool choose_layout(provider_t *provider) {
    const char *layout = secure_getenv("CRUET_LAYOUT");
    if (!layout || !*layout)
        return true;
    provider->for_bouncy_castle = !strcmp(layout, "bouncy-castle");
    return provider->for_bouncy_castle ||
           fail(provider, REASON_UNSUPPORTED, "CRUET_LAYOUT must be bouncy-castle, or unset");
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *core,
                                                              const OSSL_DISPATCH **out,
                                                              void **self) {
    const provider_t start = {
        .handle = handle,
        .new_error = OSSL_FUNC_core_new_error(find(core, OSSL_FUNC_CORE_NEW_ERROR)),
        .set_error = OSSL_FUNC_core_vset_error(find(core, OSSL_FUNC_CORE_VSET_ERROR)),
    };
    provider_t *provider =
        fits_the_core(&start, core) ? OPENSSL_memdup(&start, sizeof start) : NULL;
    if (!provider)
        return 0;
    provider->agent_address = address_updated(&start.agent_address);
    provider->library = OSSL_LIB_CTX_new_child(handle, core);
    const object_registry_t registry = {
        OSSL_FUNC_core_obj_create(find(core, OSSL_FUNC_CORE_OBJ_CREATE)),
        OSSL_FUNC_core_obj_add_sigid(find(core, OSSL_FUNC_CORE_OBJ_ADD_SIGID)),
    };
    if (!provider->library || !process_count_forks() || !choose_layout(provider) ||
        !types_create(provider, &registry)) {
        teardown(provider);
        return 0;
    }
    *out = functions;
    *self = provider;
    return 1;
}
