/* Generated from the Python host by `make registers`. Do not edit. */
// clang-format off

#ifndef CRUET_PROVIDER_HOST_H
#define CRUET_PROVIDER_HOST_H

#define OWN_SECRET_LABEL "CRUET PRIVATE KEY"
#define OWN_PUBLIC_LABEL "CRUET PUBLIC KEY"
#define PBKDF2_ITERATIONS 600000
#define PBKDF2_SALT_BYTES 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_PASSPHRASE_BYTES 1023
#define MAX_PASSPHRASE_BYTES_TEXT "1,023"
#define MAX_PIN_BYTES 64
#define MAX_PIN_BYTES_TEXT "64"

#define SEALED_LABEL "CRUET SEALED KEY"
#define SEALED_VERSION 1
#define SEALED_POLICY_PIN 1
#define SEALED_AT_VERSION 0
#define SEALED_AT_POLICY 1
#define SEALED_AT_SEED_LENGTH 2
#define SEALED_AT_SEED 300
#define SEALED_CHECKSUM "sha256"
#define SEALED_CHECKSUM_BYTES 32

#define AGENT_VARIABLE "CRUET_AGENT"
#define AGENT_FOLDER_VARIABLE "XDG_RUNTIME_DIR"
#define AGENT_SOCKET_IN_FOLDER "cruet/agent.sock"
#define AGENT_VERSION "1"
#define AGENT_SILENCE_SECONDS 60
#define FRAME_LENGTH_BYTES 4
#define MAX_FRAME_BYTES 16777216
#define AGENT_OP_ERASE_SLOT "erase-slot"
#define AGENT_OP_FOREIGN_SLOTS "foreign-slots"
#define AGENT_OP_FORGET_KEYS "forget-keys"
#define AGENT_OP_FREE_SLOT "free-slot"
#define AGENT_OP_INFO "info"
#define AGENT_OP_KEYGEN "keygen"
#define AGENT_OP_KEYGEN_SEALED "keygen-sealed"
#define AGENT_OP_KEYGEN_SLOT "keygen-slot"
#define AGENT_OP_LOAD_SLOT "load-slot"
#define AGENT_OP_PUBLIC_KEY "public-key"
#define AGENT_OP_REQUIRE "require"
#define AGENT_OP_SEAL "seal"
#define AGENT_OP_SELFTEST "selftest"
#define AGENT_OP_SIGN "sign"
#define AGENT_OP_SLOTS "slots"
#define AGENT_OP_VERIFY "verify"
#define AGENT_OP_ZEROIZE "zeroize"
#define AGENT_STATUS_DEVICE "device"
#define AGENT_STATUS_FAULT "fault"
#define AGENT_STATUS_KEY "key"
#define AGENT_STATUS_LINK "link"
#define AGENT_STATUS_PIN "pin"
#define AGENT_STATUS_TOOL "tool"
#define AGENT_STATUS_TOUCH "touch"
#define AGENT_STATUS_UNSUPPORTED "unsupported"
#define AGENT_STATUS_USAGE "usage"
#define FIELD_ALG "alg"
#define FIELD_ALLOW_BROKEN "allow-broken"
#define FIELD_CHECK "check"
#define FIELD_COLD "cold"
#define FIELD_DATA "data"
#define FIELD_DONE "done"
#define FIELD_DROP "drop"
#define FIELD_DRY_RUN "dry-run"
#define FIELD_END "end"
#define FIELD_ERROR "error"
#define FIELD_FINGERPRINT "fingerprint"
#define FIELD_FORCE "force"
#define FIELD_HASH_ON "hash-on"
#define FIELD_INFO "info"
#define FIELD_LABELS "labels"
#define FIELD_MORE "more"
#define FIELD_NO_ROOM "no-room"
#define FIELD_NOTICE "notice"
#define FIELD_OP "op"
#define FIELD_PASSED "passed"
#define FIELD_PIN "pin"
#define FIELD_PROGRESS "progress"
#define FIELD_PUBLIC "public"
#define FIELD_RANDOM "random"
#define FIELD_REPORT "report"
#define FIELD_REPORTS "reports"
#define FIELD_SEALED "sealed"
#define FIELD_SECRET "secret"
#define FIELD_SEED "seed"
#define FIELD_SIGNATURE "signature"
#define FIELD_SLOT "slot"
#define FIELD_SLOTS "slots"
#define FIELD_STATUS "status"
#define FIELD_TIMEOUT_MS "timeout-ms"
#define FIELD_TOTAL "total"
#define FIELD_TOUCH "touch"
#define FIELD_VERSION "version"

#define OID_ROWS \
    {"1.3.9999.9.2.1", "uov-Ip-classic", {"uov-r3-Ip-classic", "uov-r2-Ip-classic"}, false, true}, \
    {"1.3.9999.9.6.1", "uov-Ip-pkc", {"uov-r3-Ip-pkc", "uov-r2-Ip-pkc"}, false, true}, \
    {"1.3.9999.9.10.1", "uov-Ip-pkc-skc", {"uov-r3-Ip-pkc-skc", "uov-r2-Ip-pkc-skc"}, false, true}, \
    {"1.3.9999.9.1.1", "uov-Is-classic", {"uov-r3-Is-classic", "uov-r2-Is-classic"}, false, false}, \
    {"1.3.9999.9.5.1", "uov-Is-pkc", {"uov-r3-Is-pkc", "uov-r2-Is-pkc"}, false, false}, \
    {"1.3.9999.9.9.1", "uov-Is-pkc-skc", {"uov-r3-Is-pkc-skc", "uov-r2-Is-pkc-skc"}, false, false}, \
    {"1.3.9999.9.3.1", "uov-III-classic", {"uov-r3-III-classic", "uov-r2-III-classic"}, false, true}, \
    {"1.3.9999.9.7.1", "uov-III-pkc", {"uov-r3-III-pkc", "uov-r2-III-pkc"}, false, true}, \
    {"1.3.9999.9.11.1", "uov-III-pkc-skc", {"uov-r3-III-pkc-skc", "uov-r2-III-pkc-skc"}, false, true}, \
    {"1.3.9999.9.4.1", "uov-V-classic", {"uov-r3-V-classic", "uov-r2-V-classic"}, false, true}, \
    {"1.3.9999.9.8.1", "uov-V-pkc", {"uov-r3-V-pkc", "uov-r2-V-pkc"}, false, true}, \
    {"1.3.9999.9.12.1", "uov-V-pkc-skc", {"uov-r3-V-pkc-skc", "uov-r2-V-pkc-skc"}, false, true}, \
    {"1.3.9999.8.1.5", "mayo-r3-1", {"mayo-r3-1"}, false, false}, \
    {"1.3.9999.8.2.5", "mayo-r3-2", {"mayo-r3-2"}, false, false}, \
    {"1.3.9999.8.3.5", "mayo-r3-3", {"mayo-r3-3"}, false, false}, \
    {"1.3.9999.8.5.5", "mayo-r3-5", {"mayo-r3-5"}, false, false}, \
    {"1.3.9999.8.1.3", "mayo-r2-1", {"mayo-r2-1"}, false, false}, \
    {"1.3.9999.8.2.3", "mayo-r2-2", {"mayo-r2-2"}, false, false}, \
    {"1.3.9999.8.3.3", "mayo-r2-3", {"mayo-r2-3"}, false, false}, \
    {"1.3.9999.8.5.3", "mayo-r2-5", {"mayo-r2-5"}, false, false}, \
    {"1.3.6.1.4.1.22554.2.14.1", "1.3.6.1.4.1.22554.2.14.1", {"uov-r2-Is-classic", "uov-r3-Is-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.1.2", "1.3.6.1.4.1.22554.2.14.1.2", {"uov-r2-Is-classic", "uov-r3-Is-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.1.3", "1.3.6.1.4.1.22554.2.14.1.3", {"uov-r3-Is-classic", "uov-r2-Is-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.2", "1.3.6.1.4.1.22554.2.14.2", {"uov-r2-Is-pkc", "uov-r3-Is-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.2.2", "1.3.6.1.4.1.22554.2.14.2.2", {"uov-r2-Is-pkc", "uov-r3-Is-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.2.3", "1.3.6.1.4.1.22554.2.14.2.3", {"uov-r3-Is-pkc", "uov-r2-Is-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.3", "1.3.6.1.4.1.22554.2.14.3", {"uov-r2-Is-pkc-skc", "uov-r3-Is-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.3.2", "1.3.6.1.4.1.22554.2.14.3.2", {"uov-r2-Is-pkc-skc", "uov-r3-Is-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.3.3", "1.3.6.1.4.1.22554.2.14.3.3", {"uov-r3-Is-pkc-skc", "uov-r2-Is-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.4", "1.3.6.1.4.1.22554.2.14.4", {"uov-r2-Ip-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.4.2", "1.3.6.1.4.1.22554.2.14.4.2", {"uov-r2-Ip-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.4.3", "1.3.6.1.4.1.22554.2.14.4.3", {"uov-r3-Ip-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.5", "1.3.6.1.4.1.22554.2.14.5", {"uov-r2-Ip-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.5.2", "1.3.6.1.4.1.22554.2.14.5.2", {"uov-r2-Ip-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.5.3", "1.3.6.1.4.1.22554.2.14.5.3", {"uov-r3-Ip-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.6", "1.3.6.1.4.1.22554.2.14.6", {"uov-r2-Ip-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.6.2", "1.3.6.1.4.1.22554.2.14.6.2", {"uov-r2-Ip-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.6.3", "1.3.6.1.4.1.22554.2.14.6.3", {"uov-r3-Ip-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.7", "1.3.6.1.4.1.22554.2.14.7", {"uov-r2-III-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.7.2", "1.3.6.1.4.1.22554.2.14.7.2", {"uov-r2-III-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.7.3", "1.3.6.1.4.1.22554.2.14.7.3", {"uov-r3-III-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.8", "1.3.6.1.4.1.22554.2.14.8", {"uov-r2-III-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.8.2", "1.3.6.1.4.1.22554.2.14.8.2", {"uov-r2-III-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.8.3", "1.3.6.1.4.1.22554.2.14.8.3", {"uov-r3-III-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.9", "1.3.6.1.4.1.22554.2.14.9", {"uov-r2-III-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.9.2", "1.3.6.1.4.1.22554.2.14.9.2", {"uov-r2-III-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.9.3", "1.3.6.1.4.1.22554.2.14.9.3", {"uov-r3-III-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.10", "1.3.6.1.4.1.22554.2.14.10", {"uov-r2-V-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.10.2", "1.3.6.1.4.1.22554.2.14.10.2", {"uov-r2-V-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.10.3", "1.3.6.1.4.1.22554.2.14.10.3", {"uov-r3-V-classic"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.11", "1.3.6.1.4.1.22554.2.14.11", {"uov-r2-V-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.11.2", "1.3.6.1.4.1.22554.2.14.11.2", {"uov-r2-V-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.11.3", "1.3.6.1.4.1.22554.2.14.11.3", {"uov-r3-V-pkc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.12", "1.3.6.1.4.1.22554.2.14.12", {"uov-r2-V-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.12.2", "1.3.6.1.4.1.22554.2.14.12.2", {"uov-r2-V-pkc-skc"}, true, false}, \
    {"1.3.6.1.4.1.22554.2.14.12.3", "1.3.6.1.4.1.22554.2.14.12.3", {"uov-r3-V-pkc-skc"}, true, false},

#endif
