/* Hints that turn a loop over a constant count into straight code held in registers. */
#ifndef CRUET_COMPILER_H
#define CRUET_COMPILER_H

#if defined(__clang__)
#define CRUET_INLINE static inline __attribute__((always_inline))
#define CRUET_UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__GNUC__)
#define CRUET_INLINE static inline __attribute__((always_inline))
#define CRUET_UNROLL _Pragma("GCC unroll 32")
#else
#define CRUET_INLINE static inline
#define CRUET_UNROLL
#endif

#endif
