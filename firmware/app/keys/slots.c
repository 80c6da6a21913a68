#include "keys/slots.h"

#include "bytes.h"
#include "cruet_core_regs.h"

enum {
    MIN_SECRET_BYTES = 16 // the least that the core accepts
};

typedef struct {
    uint32_t checksum;
    slot_store_t key; // empty if its seed_bytes is 0
} slot_t;

static slot_t slots[SLOT_COUNT];

_Static_assert(SLOT_COUNT * sizeof(slot_entry_t) <= MAX_PAYLOAD, "the list must fit one reply");

static bool is_empty(unsigned number) {
    return slots[number].key.seed_bytes == 0;
}

// The part of a key that is secret. The UOV paper's version has its public seed after that.
static size_t secret_bytes(const slot_store_t *key) {
    size_t stated = key->instance.words[CRUET_CORE_PARAMETER_SEED_BYTES];
    return stated >= MIN_SECRET_BYTES && stated <= key->seed_bytes ? stated : key->seed_bytes;
}

// Signatures by one secret under two instances, or two public seeds, can reveal it. Only whole
// secrets are compared: a refusal over a shorter prefix would let a host guess one byte by byte.
static bool conflicts(const slot_store_t *a, const slot_store_t *b) {
    size_t length = secret_bytes(a);
    if (length < MIN_SECRET_BYTES || length != secret_bytes(b)) {
        return false;
    }
    bool same_key = a->seed_bytes == b->seed_bytes &&
                    same_bytes(a->seed + length, b->seed + length, a->seed_bytes - length) &&
                    same_bytes(&a->instance, &b->instance, sizeof a->instance);
    return same_bytes(a->seed, b->seed, length) && !same_key;
}

status_t slots_store(const slot_store_t *key) {
    if (key->slot >= SLOT_COUNT || key->reserved || key->seed_bytes == 0 ||
        key->seed_bytes > MAX_SEED_BYTES) {
        return STATUS_MALFORMED;
    }
    for (unsigned other = 0; other < SLOT_COUNT; other++) {
        if (other != key->slot && conflicts(key, &slots[other].key)) {
            return STATUS_SEED_IN_USE;
        }
    }
    slots[key->slot].checksum = crc32_update(0, key, sizeof *key);
    copy_bytes(&slots[key->slot].key, key, sizeof *key);
    return STATUS_OK;
}

status_t slots_find(unsigned number, const slot_store_t **key) {
    if (number >= SLOT_COUNT || is_empty(number)) {
        return STATUS_SLOT_EMPTY;
    }
    *key = &slots[number].key;
    return crc32_update(0, *key, sizeof **key) == slots[number].checksum ? STATUS_OK : STATUS_FAULT;
}

bool slots_hold(const slot_store_t *key) {
    return key && key->slot < SLOT_COUNT && key == &slots[key->slot].key;
}

void slots_list(frame_t *reply) {
    for (unsigned number = 0; number < SLOT_COUNT; number++) {
        if (!is_empty(number)) {
            slot_entry_t entry = {.slot = (uint8_t)number};
            copy_bytes(entry.label, slots[number].key.label, sizeof entry.label);
            frame_append(reply, &entry, sizeof entry);
        }
    }
}

bool slots_in_use(void) {
    for (unsigned number = 0; number < SLOT_COUNT; number++) {
        if (!is_empty(number)) {
            return true;
        }
    }
    return false;
}

status_t slots_erase(unsigned number) {
    if (number >= SLOT_COUNT) {
        return STATUS_MALFORMED;
    }
    wipe(&slots[number], sizeof slots[number]);
    return STATUS_OK;
}

void slots_erase_all(void) {
    wipe(slots, sizeof slots);
}
