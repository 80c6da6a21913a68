/* One key of the coprocessor's, shared by threads, nested operations and forked processes.
 *
 *     sharing CASE KEY PIN
 *
 * No two messages are alike, so that a reply to another request would show. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/pem.h>
#include <openssl/provider.h>
#include <openssl/store.h>
#include <openssl/ui.h>

#include "check.h"

enum {
    SHORT = 40,
    LONG = 66 << 10, /* more than the provider holds back */
    MANY = 120,      /* more than the connections that the agent allows a process */
    DESCRIPTORS = 32,
    THREADS = 4,
};

static const char *uri;
static char *pin;
static EVP_PKEY *key;

/* ---- The provider calls these in place of the C library's ---- */

static pid_t pretended_id;

pid_t getpid(void) {
    return pretended_id ? pretended_id : (pid_t)syscall(SYS_getpid);
}

static atomic_int sockets_opened;

int socket(int domain, int type, int protocol) {
    sockets_opened++;
    return (int)syscall(SYS_socket, domain, type, protocol);
}

static atomic_bool pause_at_next_receipt;
static sem_t paused, resumed;

ssize_t recv(int descriptor, void *data, size_t len, int flags) {
    if (atomic_exchange(&pause_at_next_receipt, false))
        CHECK(sem_post(&paused) == 0 && sem_wait(&resumed) == 0);
    return syscall(SYS_recvfrom, descriptor, data, len, flags, NULL, NULL);
}

/* ---- Signing in steps ---- */

typedef struct {
    EVP_MD_CTX *context;
    uint8_t *text;
    size_t len;
} signing_t;

static void load_key(void) {
    UI_METHOD *prompt = UI_UTIL_wrap_read_pem_callback(PEM_def_callback, 0);
    OSSL_STORE_CTX *store = OSSL_STORE_open(uri, prompt, pin, NULL, NULL);
    OSSL_STORE_INFO *found = store ? OSSL_STORE_load(store) : NULL;
    EVP_PKEY_free(key);
    CHECK(found && (key = OSSL_STORE_INFO_get1_PKEY(found)));
    OSSL_STORE_INFO_free(found);
    OSSL_STORE_close(store);
    UI_destroy_method(prompt);
}

/* Gives the provider all but the last byte. */
static signing_t begin(size_t len) {
    static atomic_int count;
    const signing_t signing = {EVP_MD_CTX_new(), calloc(1, len), len};
    snprintf((char *)signing.text, len, "%ld, %d", syscall(SYS_getpid), count++);
    CHECK(EVP_DigestSignInit(signing.context, NULL, NULL, NULL, key) == 1);
    CHECK(EVP_DigestSignUpdate(signing.context, signing.text, len - 1) == 1);
    return signing;
}

static void drop(signing_t signing) {
    EVP_MD_CTX_free(signing.context);
    free(signing.text);
}

/* False if the provider gave an error. A signature that it does give must be right. */
static bool finish(signing_t signing, uint8_t last) {
    uint8_t signature[1000];
    size_t len = sizeof signature;
    signing.text[signing.len - 1] = last;
    const bool made = EVP_DigestSignUpdate(signing.context, &last, 1) == 1 &&
                      EVP_DigestSignFinal(signing.context, signature, &len) == 1;
    EVP_MD_CTX *check = EVP_MD_CTX_new();
    CHECK(EVP_DigestVerifyInit(check, NULL, NULL, NULL, key) == 1);
    CHECK(!made || EVP_DigestVerify(check, signature, len, signing.text, signing.len) == 1);
    EVP_MD_CTX_free(check);
    drop(signing);
    return made;
}

static void *sign(void *unused) {
    CHECK(finish(begin(SHORT), 0));
    return unused;
}

static bool error_says(const char *words) {
    const char *text = "";
    return ERR_peek_error_data(&text, NULL) && strstr(text, words);
}

static void await(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void in_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* ---- The cases ---- */

static void one_after_another(void) {
    for (int i = 0; i < 3; i++)
        sign(NULL);
}

static pthread_barrier_t all_begun;

static bool sign_with_the_others(void) {
    const signing_t signing = begin(SHORT);
    pthread_barrier_wait(&all_begun);
    return finish(signing, 0);
}

static void *succeed_together(void *unused) {
    CHECK(sign_with_the_others());
    return unused;
}

static void threads(void) {
    sockets_opened = 0;
    in_threads(succeed_together);
    CHECK(sockets_opened == 1);
}

static void *fail_together(void *unused) {
    CHECK(!sign_with_the_others() && error_says("wrong"));
    return unused;
}

static void wrong_pin(void) {
    in_threads(fail_together);
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t signature[1000];
    size_t len = sizeof signature;
    CHECK(EVP_DigestSignInit(context, NULL, NULL, NULL, copy) == 1);
    CHECK(EVP_DigestSign(context, signature, &len, (const uint8_t *)"a", 1) != 1);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(copy);
}

static void nesting(void) {
    const signing_t outer = begin(LONG);
    signing_t inner[MANY];
    for (size_t i = 0; i < MANY; i++)
        inner[i] = begin(SHORT);
    drop(begin(LONG));
    CHECK(finish(inner[MANY - 1], 0) && finish(outer, 0) && finish(inner[0], 0));
    for (size_t i = 1; i < MANY - 1; i++)
        drop(inner[i]);
    sign(NULL);
}

static void fork_within_a_short_message(void) {
    sign(NULL);
    const signing_t signing = begin(SHORT);
    const pid_t child = fork();
    CHECK(finish(signing, child ? 'p' : 'c'));
    sign(NULL);
    if (!child)
        _exit(0);
    await(child);
}

static void fork_within_a_long_message(void) {
    const signing_t signing = begin(LONG);
    const pid_t child = fork();
    if (!child) {
        CHECK(!finish(signing, 'c') && error_says("before a fork"));
        sign(NULL);
        _exit(0);
    }
    await(child);
    CHECK(finish(signing, 'p'));
}

static void fork_during_a_turn(void) {
    pthread_t waiting;
    pause_at_next_receipt = true;
    CHECK(pthread_create(&waiting, NULL, sign, NULL) == 0 && sem_wait(&paused) == 0);
    const pid_t child = fork();
    if (!child) {
        sign(NULL);
        _exit(0);
    }
    await(child);
    CHECK(sem_post(&resumed) == 0 && pthread_join(waiting, NULL) == 0);
}

/* As when an ancestor has died, or each process is the first of its own namespace. */
static void reused_process_id(void) {
    pretended_id = getpid();
    sign(NULL);
    sockets_opened = 0;
    const pid_t child = fork();
    if (!child) {
        sign(NULL);
        CHECK(sockets_opened == 1);
        EVP_PKEY_free(key);
        _exit(0);
    }
    await(child);
    sign(NULL);
    CHECK(sockets_opened == 0);
}

/* As in a daemon, which closes every descriptor and then opens its own. */
static void reused_descriptor(void) {
    int ends[2];
    char byte;
    sign(NULL);
    const signing_t signing = begin(LONG);
    sign(NULL);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && ends[1] < DESCRIPTORS);
    CHECK(dup2(ends[0], DESCRIPTORS) >= 0 && dup2(ends[1], DESCRIPTORS + 1) >= 0);
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++)
        CHECK(dup2(DESCRIPTORS, descriptor) == descriptor);
    CHECK(!finish(signing, 0) && error_says("was closed"));
    sign(NULL);
    CHECK(recv(DESCRIPTORS + 1, &byte, 1, MSG_DONTWAIT) < 0);
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++)
        CHECK(write(descriptor, "x", 1) == 1);
}

static void cleared_environment(void) {
    const pid_t child = fork();
    if (!child) {
        CHECK(clearenv() == 0 && setenv("XDG_RUNTIME_DIR", "no-such-folder", 1) == 0);
        sign(NULL);
        load_key();
        sign(NULL);
        _exit(0);
    }
    await(child);
}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    {"one-after-another", one_after_another},
    {"threads", threads},
    {"wrong-pin", wrong_pin},
    {"nesting", nesting},
    {"fork-within-a-short-message", fork_within_a_short_message},
    {"fork-within-a-long-message", fork_within_a_long_message},
    {"fork-during-a-turn", fork_during_a_turn},
    {"reused-process-id", reused_process_id},
    {"reused-descriptor", reused_descriptor},
    {"cleared-environment", cleared_environment},
};

int main(int argc, char **argv) {
    CHECK(argc == 4);
    uri = argv[2];
    pin = argv[3];
    CHECK(sem_init(&paused, 0, 0) == 0 && sem_init(&resumed, 0, 0) == 0);
    CHECK(pthread_barrier_init(&all_begun, NULL, THREADS) == 0);
    OSSL_PROVIDER *cruet = OSSL_PROVIDER_load(NULL, "cruet");
    OSSL_PROVIDER *standard = OSSL_PROVIDER_load(NULL, "default");
    CHECK(cruet && standard);
    load_key();
    size_t chosen = 0;
    while (strcmp(cases[chosen].name, argv[1]))
        CHECK(++chosen < sizeof cases / sizeof *cases);
    cases[chosen].run();
    EVP_PKEY_free(key);
    OSSL_PROVIDER_unload(cruet);
    OSSL_PROVIDER_unload(standard);
    return 0;
}
