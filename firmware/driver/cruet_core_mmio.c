// The driver's port for a core and a bridge on a memory bus, as in Cruet's SoC or behind a Zynq.
// A `cruet_core *` is the core's address, and the bridge is CRUET_CORE_BRIDGE_OFFSET above it.

#include "cruet_core.h"

#define WORD(offset) (((volatile uint32_t *)(void *)core)[(offset) / 4])
#define BRIDGE(name) WORD(CRUET_CORE_BRIDGE_OFFSET + CRUET_CORE_BRIDGE_##name)

uint32_t cruet_core_read(cruet_core *core, uint32_t offset) {
    return WORD(offset);
}

void cruet_core_write(cruet_core *core, uint32_t offset, uint32_t value) {
    WORD(offset) = value;
}

bool cruet_core_try_push(cruet_core *core, const cruet_core_beat *beat) {
    BRIDGE(IN_LOW) = (uint32_t)beat->data;
    BRIDGE(IN_HIGH) = (uint32_t)(beat->data >> 32);
    BRIDGE(IN_OFFER) = beat->keep | (beat->last ? CRUET_CORE_IN_OFFER_LAST_MASK : 0);
    return BRIDGE(IN_TAKEN);
}

bool cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat) {
    uint32_t status = BRIDGE(OUT_STATUS);
    if (!(status & CRUET_CORE_OUT_STATUS_VALID_MASK))
        return false;
    uint32_t low = BRIDGE(OUT_LOW);
    beat->data = (uint64_t)BRIDGE(OUT_HIGH) << 32 | low;
    beat->keep = (uint8_t)status;
    beat->last = status & CRUET_CORE_OUT_STATUS_LAST_MASK;
    beat->item = (uint8_t)(status >> CRUET_CORE_OUT_STATUS_ITEM_SHIFT);
    return true;
}
