// The driver's port for Cruet's own SoC. It has one core, so `core` may be NULL.

#include "cruet_core.h"
#include "cruet_soc.h"

uint32_t cruet_core_read(cruet_core *core, uint32_t offset) {
    (void)core;
    return SOC_WORD(SOC_CORE_BASE + offset);
}

void cruet_core_write(cruet_core *core, uint32_t offset, uint32_t value) {
    (void)core;
    SOC_WORD(SOC_CORE_BASE + offset) = value;
}

bool cruet_core_try_push(cruet_core *core, const cruet_core_beat *beat) {
    (void)core;
    SOC_STREAMS_IN_LOW = (uint32_t)beat->data;
    SOC_STREAMS_IN_HIGH = (uint32_t)(beat->data >> 32);
    SOC_STREAMS_IN_OFFER = beat->keep | (beat->last ? SOC_STREAMS_IN_OFFER_LAST : 0);
    return SOC_STREAMS_IN_TAKEN;
}

bool cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat) {
    (void)core;
    uint32_t status = SOC_STREAMS_OUT_STATUS;
    if (!(status & SOC_STREAMS_OUT_STATUS_VALID))
        return false;
    uint32_t low = SOC_STREAMS_OUT_LOW;
    beat->data = (uint64_t)SOC_STREAMS_OUT_HIGH << 32 | low;
    beat->keep = (uint8_t)status;
    beat->last = status & SOC_STREAMS_OUT_STATUS_LAST;
    beat->item = (uint8_t)SOC_STREAMS_OUT_ITEM;
    return true;
}
