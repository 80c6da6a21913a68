#include "platform.h"

#include "cruet_soc.h"

bool platform_read(uint8_t *data, size_t length) {
    for (const uint8_t *end = data + length; data != end;) {
        uint32_t word = SOC_UART_RX;
        if (!(word & SOC_UART_RX_EMPTY)) {
            *data++ = (uint8_t)word;
        }
    }
    return true;
}

void platform_write(const uint8_t *data, size_t length) {
    for (const uint8_t *end = data + length; data != end;) {
        if (!SOC_UART_TX_FULL) {
            SOC_UART_TX = *data++;
        }
    }
}

void platform_show(uint32_t leds) {
    SOC_LEDS_OUT = leds;
}
