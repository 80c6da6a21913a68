/* Generated from rtl/soc by `make registers`. Do not edit. */

#ifndef CRUET_SOC_H
#define CRUET_SOC_H

#include <stdint.h>

#define SOC_WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))

#define SOC_ROM_BASE 0x00000000u
#define SOC_ROM_SIZE 0x8000u
#define SOC_SRAM_BASE 0x10000000u
#define SOC_SRAM_SIZE 0x4000u
#define SOC_CORE_BASE 0x80000000u
#define SOC_CORE_SIZE 0x400u
#define SOC_CSR_BASE 0xf0000000u
#define SOC_CSR_SIZE 0x10000u

/* A read takes one byte, if there is one. */
#define SOC_UART_RX SOC_WORD(0xf0000000u)
#define SOC_UART_RX_DATA 0xffu
#define SOC_UART_RX_EMPTY 0x100u

/* A write sends one byte, unless `tx_full`. */
#define SOC_UART_TX SOC_WORD(0xf0000004u)

#define SOC_UART_TX_FULL SOC_WORD(0xf0000008u)

/* 1 if a received byte has been lost since reset. */
#define SOC_UART_OVERRUN SOC_WORD(0xf000000cu)

#define SOC_STREAMS_IN_LOW SOC_WORD(0xf0000800u)

#define SOC_STREAMS_IN_HIGH SOC_WORD(0xf0000804u)

/* A write offers the beat, once, and wipes its data. */
#define SOC_STREAMS_IN_OFFER SOC_WORD(0xf0000808u)
#define SOC_STREAMS_IN_OFFER_KEEP 0xffu
#define SOC_STREAMS_IN_OFFER_LAST 0x100u

/* 1 if the core took the last offer. */
#define SOC_STREAMS_IN_TAKEN SOC_WORD(0xf000080cu)

#define SOC_STREAMS_OUT_STATUS SOC_WORD(0xf0000810u)
#define SOC_STREAMS_OUT_STATUS_KEEP 0xffu
#define SOC_STREAMS_OUT_STATUS_LAST 0x100u
#define SOC_STREAMS_OUT_STATUS_VALID 0x200u

/* The item of the beat taken last. */
#define SOC_STREAMS_OUT_ITEM SOC_WORD(0xf0000814u)

#define SOC_STREAMS_OUT_LOW SOC_WORD(0xf0000818u)

/* A read takes the beat. */
#define SOC_STREAMS_OUT_HIGH SOC_WORD(0xf000081cu)

#define SOC_LEDS_OUT SOC_WORD(0xf0001000u)

#endif
