// Serves requests with liboqs, given the same randomness as libcruet. Instances go by its names.
#include <oqs/oqs.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "platform.h"

static job_bytes unused_random;

static void draw(uint8_t *out, size_t len) {
    if (len > unused_random.len)
        abort();
    memcpy(out, unused_random.data, len);
    unused_random = (job_bytes){unused_random.data + len, unused_random.len - len};
}

job_result job_serve(const job_request *request) {
    OQS_init();
    OQS_SIG *sig = OQS_SIG_new(request->alg);
    if (!sig || request->op > JOB_VERIFY)
        abort();
    OQS_randombytes_custom_algorithm(draw);
    unused_random = request->random;

    const job_bytes message = request->message;
    uint8_t *out = request->ram, *secret_key = out + (sig->length_public_key / 64 + 1) * 64;
    size_t len = 0;
    OQS_STATUS status;
    meter_start();
    if (request->op == JOB_KEYGEN)
        status = OQS_SIG_keypair(sig, out, secret_key);
    else if (request->op == JOB_SIGN)
        status = OQS_SIG_sign(sig, out, &len, message.data, message.len, request->key.data);
    else
        status = OQS_SIG_verify(sig, message.data, message.len, request->signature.data,
                                request->signature.len, request->key.data);
    meter_stop();

    if (request->op == JOB_KEYGEN) {
        job_emit(JOB_OUT_PUBLIC_KEY, 0, out, sig->length_public_key);
        job_emit(JOB_OUT_SECRET_KEY, 0, secret_key, sig->length_secret_key);
    }
    job_emit(JOB_OUT_SIGNATURE, 0, out, len);
    OQS_SIG_free(sig);
    return (job_result){.status = status != OQS_SUCCESS};
}
