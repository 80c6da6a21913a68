#include "job.h"

#include "platform.h"

typedef struct {
    uint32_t offset, len;
} extent;

typedef struct {
    uint32_t op;
    job_shape custom;
    extent alg, backend, key, message, random, signature;
} stored_request;

typedef struct {
    uint32_t count;
    stored_request requests[];
} stored_job;

void job_emit(job_output output, size_t offset, const void *data, size_t len) {
    const uint32_t header[] = {output, (uint32_t)offset, (uint32_t)len};
    platform_reply(header, sizeof header);
    platform_reply(data, len);
}

static job_bytes bytes_at(const uint8_t *job, extent where) {
    return (job_bytes){job + where.offset, where.len};
}

int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes) {
    const stored_job *stored = (const void *)job;
    for (uint32_t i = 0; i < stored->count; i++) {
        const stored_request *next = &stored->requests[i];
        const job_request request = {
            .op = (job_op)next->op,
            .alg = (const char *)job + next->alg.offset,
            .backend = (const char *)job + next->backend.offset,
            .custom = next->custom,
            .key = bytes_at(job, next->key),
            .message = bytes_at(job, next->message),
            .random = bytes_at(job, next->random),
            .signature = bytes_at(job, next->signature),
            .ram = ram,
            .ram_bytes = ram_bytes,
        };
        const job_result result = job_serve(&request);
        job_emit(JOB_OUT_RESULT, 0, &result, sizeof result);
    }
    return 0;
}
