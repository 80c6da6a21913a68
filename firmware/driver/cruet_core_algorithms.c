#include "cruet_core_algorithms.h"

typedef struct {
    const char *name;
    const uint16_t *words;
    size_t count;
} instance;

#define WORDS(constant, name, ...) static const uint16_t constant##_WORDS[] = {__VA_ARGS__};
CRUET_CORE_INSTANCES(WORDS)

#define ENTRY(constant, name, ...)                                                                 \
    [CRUET_CORE_ALG_##constant] = {name, constant##_WORDS,                                         \
                                   sizeof constant##_WORDS / sizeof(uint16_t)},
static const instance instances[] = {CRUET_CORE_INSTANCES(ENTRY)};

enum {
    LIMIT = sizeof instances / sizeof *instances
};

static int folded(char letter) {
    return letter == '+' ? '-' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_name(const char *one, const char *other) {
    while (*one && folded(*one) == folded(*other))
        one++, other++;
    return !*one && !*other;
}

cruet_core_algorithm cruet_core_find_algorithm(const char *name) {
    for (unsigned i = CRUET_CORE_ALG_NONE + 1; name && i < LIMIT; i++) {
        if (same_name(instances[i].name, name))
            return (cruet_core_algorithm)i;
    }
    return CRUET_CORE_ALG_NONE;
}

const char *cruet_core_algorithm_name(cruet_core_algorithm algorithm) {
    return (unsigned)algorithm < LIMIT ? instances[algorithm].name : NULL;
}

bool cruet_core_set_algorithm(cruet_core *core, cruet_core_algorithm algorithm) {
    if (!cruet_core_algorithm_name(algorithm))
        return false;
    const instance *chosen = &instances[algorithm];
    cruet_core_wait(core);
    for (uint32_t i = 0; i < CRUET_CORE_PARAMETER_COUNT; i++)
        cruet_core_write(core, CRUET_CORE_REG_PARAMETER(i),
                         i < chosen->count ? chosen->words[i] : 0);
    return true;
}
