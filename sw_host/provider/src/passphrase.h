/* PINs and passphrases as `cruet` takes them. OpenSSL takes a file's first line with its carriage
 * return and any byte-order mark, and `cruet` takes it without. */
#ifndef CRUET_PROVIDER_PASSPHRASE_H
#define CRUET_PROVIDER_PASSPHRASE_H

#include "provider.h"

/* OpenSSL cuts a passphrase to the room that it is given, so there is room to see a long one. */
typedef struct {
    char text[2 * MAX_PASSPHRASE_BYTES];
    size_t len;
} passphrase_t;

/* `what` is for the prompt, and may be null. Wipe the passphrase either way. */
bool passphrase_ask(passphrase_t *passphrase, const char *what, OSSL_PASSPHRASE_CALLBACK *ask,
                    void *argument);

/* The same, but only if OpenSSL has one already. */
bool passphrase_recall(passphrase_t *passphrase, OSSL_PASSPHRASE_CALLBACK *ask, void *argument);

void passphrase_wipe(passphrase_t *passphrase);

/* What `cruet` would take from the same file. */
span_t passphrase_line(const passphrase_t *passphrase);

/* Each is null, or what is wrong. */
const char *fault_of_new_passphrase(const passphrase_t *passphrase);
const char *fault_of_pin(const passphrase_t *pin);

#endif
