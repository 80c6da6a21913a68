/* The threads that share a key take turns at the agent. So a wrong PIN is tried only once, and they
 * share one connection: the agent keeps a sealed key open for one, and opening it again may take a
 * second. A turn never outlasts a call into the provider, so nested operations cannot deadlock. */
#ifndef CRUET_PROVIDER_TURN_H
#define CRUET_PROVIDER_TURN_H

#include <pthread.h>

#include "connection.h"

/* Each process has its own: at a fork, a thread that the child lacks may hold the parent's. */
typedef struct turn {
    uint64_t process;
    pthread_mutex_t lock;
    connection_t idle;
    struct turn *inherited;
} turn_t;

/* Waits for the turn. `*latest` starts as null. Returns null and an error if memory runs out. */
turn_t *turn_take(const provider_t *provider, turn_t *_Atomic *latest);
void turn_end(turn_t *turn);

void turns_free(turn_t *latest);

#endif
