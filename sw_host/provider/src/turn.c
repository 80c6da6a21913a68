#include "turn.h"

#include <stdatomic.h>

#include <openssl/crypto.h>

#include "process.h"

static turn_t *of_this_process(const provider_t *provider, turn_t *_Atomic *latest) {
    turn_t *found = *latest;
    if (found && found->process == process_identity())
        return found;
    turn_t *fresh = allocate(provider, sizeof *fresh);
    if (!fresh)
        return NULL;
    *fresh = (turn_t){
        .process = process_identity(), .lock = PTHREAD_MUTEX_INITIALIZER, .inherited = found};
    if (!atomic_compare_exchange_strong(latest, &found, fresh)) {
        OPENSSL_free(fresh);
        return found; /* another thread's, which came first */
    }
    if (found)
        connection_close(&found->idle);
    return fresh;
}

turn_t *turn_take(const provider_t *provider, turn_t *_Atomic *latest) {
    turn_t *turn = of_this_process(provider, latest);
    if (turn)
        pthread_mutex_lock(&turn->lock);
    return turn;
}

void turn_end(turn_t *turn) {
    pthread_mutex_unlock(&turn->lock);
}

void turns_free(turn_t *latest) {
    while (latest) {
        turn_t *inherited = latest->inherited;
        connection_close(&latest->idle);
        OPENSSL_free(latest);
        latest = inherited;
    }
}
