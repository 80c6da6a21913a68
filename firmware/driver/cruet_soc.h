/* Generated from rtl/soc by `make registers`. Do not edit. */

#ifndef CRUET_SOC_H
#define CRUET_SOC_H

#include <stdint.h>

#define SOC_WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))

#define SOC_ROM_BASE 0x00000000u
#define SOC_ROM_SIZE 0x8000u
#define SOC_SRAM_BASE 0x10000000u
#define SOC_SRAM_SIZE 0x6000u
#define SOC_CORE_BASE 0x80000000u
#define SOC_CORE_SIZE 0x2000u
#define SOC_CSR_BASE 0xf0000000u
#define SOC_CSR_SIZE 0x10000u

/* A read takes one byte, if there is one. */
#define SOC_UART_RX SOC_WORD(0xf0000000u)
#define SOC_UART_RX_DATA 0xffu
#define SOC_UART_RX_EMPTY 0x100u

/* The bytes that `rx` has. */
#define SOC_UART_RX_LEVEL SOC_WORD(0xf0000004u)

/* A write sends one byte. Without room in `tx_level` it is lost. */
#define SOC_UART_TX SOC_WORD(0xf0000008u)

/* The same for four bytes, lowest first. It takes five cycles. */
#define SOC_UART_TX_WORD SOC_WORD(0xf000000cu)

/* Bytes waiting to be sent, up to 2,048. `busy` until a write shows here and in `crc`. */
#define SOC_UART_TX_LEVEL SOC_WORD(0xf0000010u)
#define SOC_UART_TX_LEVEL_BYTES 0xfffu
#define SOC_UART_TX_LEVEL_BUSY 0x1000u

/* CRC-32 of a frame's magic and of each byte read or sent since. A write restarts it. */
#define SOC_UART_CRC SOC_WORD(0xf0000014u)

/* 1 if a received byte has been lost since reset. */
#define SOC_UART_OVERRUN SOC_WORD(0xf0000018u)

/* 1 until the last stop bit has left. */
#define SOC_UART_SENDING SOC_WORD(0xf000001cu)

/* A write sets the speed, in 2^-32 bits a cycle. */
#define SOC_UART_STEP SOC_WORD(0xf0000020u)

#define SOC_LEDS_OUT SOC_WORD(0xf0000800u)

/* 1 while the touch button is held. Boards debounce it. */
#define SOC_BUTTON_DOWN SOC_WORD(0xf0001000u)

/* 1 on a board that has no touch button. */
#define SOC_BUTTON_ABSENT SOC_WORD(0xf0001004u)

/* Clock cycles since reset, bits 31:0. */
#define SOC_CYCLES_LOW SOC_WORD(0xf0001800u)

/* Bits 63:32. Read it before and after the low word, until both agree. */
#define SOC_CYCLES_HIGH SOC_WORD(0xf0001804u)

#endif
