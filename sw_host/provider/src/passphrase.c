#include "passphrase.h"

#include <string.h>

#include <openssl/asn1.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>

static bool obtain(passphrase_t *passphrase, OSSL_PARAM prompt, OSSL_PASSPHRASE_CALLBACK *ask,
                   void *argument) {
    const OSSL_PARAM params[] = {prompt, OSSL_PARAM_END};
    passphrase->len = 0;
    return ask &&
           ask(passphrase->text, sizeof passphrase->text, &passphrase->len, params, argument);
}

bool passphrase_ask(passphrase_t *passphrase, const char *what, OSSL_PASSPHRASE_CALLBACK *ask,
                    void *argument) {
    const OSSL_PARAM prompt =
        what ? OSSL_PARAM_construct_utf8_string(OSSL_PASSPHRASE_PARAM_INFO, (char *)what, 0)
             : OSSL_PARAM_construct_end();
    return obtain(passphrase, prompt, ask, argument);
}

/* OpenSSL looks at the prompt only when it must ask the user, and gives up on one that is no text.
 */
bool passphrase_recall(passphrase_t *passphrase, OSSL_PASSPHRASE_CALLBACK *ask, void *argument) {
    int no_text = 0;
    return obtain(passphrase, OSSL_PARAM_construct_int(OSSL_PASSPHRASE_PARAM_INFO, &no_text), ask,
                  argument);
}

void passphrase_wipe(passphrase_t *passphrase) {
    OPENSSL_cleanse(passphrase, sizeof *passphrase);
}

span_t passphrase_line(const passphrase_t *passphrase) {
    const char *start = passphrase->text, *const limit = start + passphrase->len;
    if (passphrase->len >= strlen(BYTE_ORDER_MARK) &&
        !memcmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        start += strlen(BYTE_ORDER_MARK);
    const char *end = start;
    while (end < limit && *end != '\r' && *end != '\n')
        end++;
    return (span_t){(const uint8_t *)start, (size_t)(end - start)};
}

/* Of a UTF-16 file OpenSSL passes on what precedes the first zero byte, whose mark is not UTF-8. */
static const char *fault_of_line(span_t line) {
    if (!line.len)
        return "is empty";
    ERR_set_mark();
    const bool is_utf8 =
        ASN1_mbstring_copy(NULL, line.data, (int)line.len, MBSTRING_UTF8, B_ASN1_UTF8STRING) > 0;
    ERR_pop_to_mark();
    return is_utf8 && !memchr(line.data, 0, line.len) ? NULL : "is not UTF-8 text";
}

const char *fault_of_new_passphrase(const passphrase_t *passphrase) {
    const span_t line = passphrase_line(passphrase);
    const char *end = (const char *)line.data + line.len;
    const size_t rest = (size_t)(passphrase->text + passphrase->len - end);
    if (passphrase->len > MAX_PASSPHRASE_BYTES)
        return "is over " MAX_PASSPHRASE_BYTES_TEXT " bytes";
    if (rest > 1 || (rest == 1 && *end != '\r'))
        return "holds a line break";
    return fault_of_line(line);
}

static bool is_ascii(span_t text) {
    uint8_t bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits |= text.data[i];
    return bits < 0x80;
}

/* The limit is on the normal form, which only the agent can make. ASCII is its own. */
const char *fault_of_pin(const passphrase_t *pin) {
    const span_t line = passphrase_line(pin);
    if (line.len > (is_ascii(line) ? MAX_PIN_BYTES : MAX_PASSPHRASE_BYTES))
        return "is over " MAX_PIN_BYTES_TEXT " bytes";
    return fault_of_line(line);
}
