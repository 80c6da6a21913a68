/* Telling a process from those that it was forked from. */
#ifndef CRUET_PROVIDER_PROCESS_H
#define CRUET_PROVIDER_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* Call it before anything can be inherited. */
bool process_count_forks(void);

/* Never 0, and never that of an ancestor, even one whose process id has been given out again. */
uint64_t process_identity(void);

#endif
