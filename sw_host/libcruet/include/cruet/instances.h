/* The parameter table. Before each inclusion, define
 *
 *     CRUET_INSTANCE(id, public key bytes, secret key bytes, signature bytes, fields...)
 *
 * which is expanded once for each instance. The fields initialise the library's own struct and are
 * not part of its API. New instances go at the end, so that an index never changes. */

/* clang-format off */
#ifndef CRUET_INSTANCES_H
#define CRUET_INSTANCES_H

#define CRUET_PACKED(q, elements) ((q) == 16 ? ((elements) + 1) / 2 : (elements))
#define CRUET_TRIANGLE(side) ((side) * ((side) + 1) / 2)

/* Key lengths of UOV and MAYO alike. */
#define CRUET_CPK(q, m, o) (16 + CRUET_PACKED(q, m) * CRUET_TRIANGLE(o))
#define CRUET_EPK(q, n, m) (CRUET_PACKED(q, m) * CRUET_TRIANGLE(n))
#define CRUET_ESK(q, n, m, o, seed) \
    ((seed) + CRUET_PACKED(q, ((n) - (o)) * (o)) + \
     CRUET_PACKED(q, m) * (CRUET_TRIANGLE(n) - CRUET_TRIANGLE(o)))

/* Costs are classical gates, quoted from others. docs/c-api.md gives the sources. */
#define CRUET_STANDS(kind, why) \
    .standing = CRUET_STANDING_##kind, .security = why " (as of October 2026)"

/* ---- UOV: three forms of key for each set, and from round 2 a twin with four-round AES ---- */

#define CRUET_UOV_SEEDS(round) ((round) == 1 ? 48 : 32)
#define CRUET_UOV_PK(q, n, m, compact) ((compact) ? CRUET_CPK(q, m, m) : CRUET_EPK(q, n, m))
#define CRUET_UOV_SK(q, n, m, round, compact) \
    ((compact) ? CRUET_UOV_SEEDS(round) : CRUET_ESK(q, n, m, m, 32))
#define CRUET_UOV_SIGNATURE(q, n) (CRUET_PACKED(q, n) + 16)

#define CRUET_UOV(id, text, suffix, r, aes, cpk, csk, q, n_, m_, ...) \
    CRUET_INSTANCE(id, CRUET_UOV_PK(q, n_, m_, cpk), CRUET_UOV_SK(q, n_, m_, r, csk), \
        CRUET_UOV_SIGNATURE(q, n_), \
        .name = text, .nist_name = "OV(" #q "," #n_ "," #m_ ")-" suffix, \
        .scheme = CRUET_SCHEME_UOV, .round = r, .aes_rounds = aes, \
        .field = q, .n = n_, .m = m_, .o = m_, .k = 1, \
        .compact_public_key = cpk, .compact_secret_key = csk, \
        .expanded_public_key_bytes = CRUET_EPK(q, n_, m_), \
        .expanded_secret_key_bytes = CRUET_ESK(q, n_, m_, m_, 32), \
        .secret_seed_bytes = 32, .public_seed_bytes = 16, .salt_bytes = 16, \
        .keygen_random_bytes = CRUET_UOV_SEEDS(r), .sign_random_bytes = 16, __VA_ARGS__)

#define CRUET_UOV_PAPER(set, ...) \
    CRUET_UOV(uov_paper_##set##_classic, "uov-paper-" #set "-classic", "classic", \
        1, 10, 0, 0, __VA_ARGS__) \
    CRUET_UOV(uov_paper_##set##_pkc, "uov-paper-" #set "-pkc", "cpk", \
        1, 10, 1, 0, __VA_ARGS__) \
    CRUET_UOV(uov_paper_##set##_pkc_skc, "uov-paper-" #set "-pkc-skc", "cpk-csk", \
        1, 10, 1, 1, __VA_ARGS__)

#define CRUET_UOV_TWINS(r, set, form, text, cpk, csk, liboqs, provider, arc, ...) \
    CRUET_UOV(uov_r##r##_##set##_##form, "uov-r" #r "-" #set "-" text, text, \
        r, 10, cpk, csk, __VA_ARGS__, .oid = "1.3.9999.9." #arc ".1", \
        .liboqs_name = "OV-" #set liboqs, .provider_name = "OV_" #set provider) \
    CRUET_UOV(uov_r##r##_##set##_##form##_aes4, "uov-r" #r "-" #set "-" text "-aes4", text, \
        r, 4, cpk, csk, __VA_ARGS__)

#define CRUET_UOV_ROUND(r, set, classic_arc, pkc_arc, skc_arc, ...) \
    CRUET_UOV_TWINS(r, set, classic, "classic", 0, 0, "", "", classic_arc, __VA_ARGS__) \
    CRUET_UOV_TWINS(r, set, pkc, "pkc", 1, 0, "-pkc", "_pkc", pkc_arc, __VA_ARGS__) \
    CRUET_UOV_TWINS(r, set, pkc_skc, "pkc-skc", 1, 1, "-pkc-skc", "_pkc_skc", skc_arc, __VA_ARGS__)

#define CRUET_UOV_ESTIMATE(kind, level_, cost, needed) \
    .level = level_, \
    CRUET_STANDS(kind, "key recovery costs " cost "; level " #level_ " needs 2^" #needed)

#define CRUET_UOV_COST(kind, level, cost, needed) \
    CRUET_UOV_ESTIMATE(kind, level, "about 2^" #cost, needed)

#define CRUET_UOV_HEURISTIC(kind, level, cost, needed) \
    CRUET_UOV_ESTIMATE(kind, level, "2^" #cost " by a heuristic estimate", needed)

/* ---- MAYO. f is the coefficients of f(z) - z^m, constant term first ---- */

#define CRUET_LIST(...) __VA_ARGS__

#define CRUET_MAYO(version, set, n_, m_, o_, k_, seed, digest, f, ...) \
    CRUET_INSTANCE(mayo_##version##_##set, CRUET_CPK(16, m_, o_), seed, \
        CRUET_PACKED(16, k_ * n_) + seed, \
        .name = "mayo-" #version "-" #set, .nist_name = "MAYO-" #set, \
        .scheme = CRUET_SCHEME_MAYO, .aes_rounds = 10, .level = (set == 2 ? 1 : set), \
        .field = 16, .n = n_, .m = m_, .o = o_, .k = k_, .modulus = {CRUET_LIST f}, \
        .compact_public_key = 1, .compact_secret_key = 1, \
        .expanded_public_key_bytes = CRUET_EPK(16, n_, m_), \
        .expanded_secret_key_bytes = CRUET_ESK(16, n_, m_, o_, seed), \
        .secret_seed_bytes = seed, .public_seed_bytes = 16, .salt_bytes = seed, \
        .digest_bytes = digest, .keygen_random_bytes = seed, .sign_random_bytes = seed, __VA_ARGS__)

#define CRUET_MAYO_NAMES(set, arc) \
    .liboqs_name = "MAYO-" #set, .provider_name = "mayo" #set, .oid = "1.3.9999.8." #set "." #arc

#define CRUET_MAYO_R1(set, ...) \
    CRUET_MAYO(nibble, set, __VA_ARGS__, .round = 1, \
        CRUET_STANDS(SUPERSEDED, "round-1 parameters, replaced in round 2")) \
    CRUET_MAYO(bitsliced, set, __VA_ARGS__, .round = 1, .bitsliced = 1, \
        CRUET_STANDS(SUPERSEDED, "round-1 parameters, replaced in round 2"))

#define CRUET_MAYO_R2(set, ...) \
    CRUET_MAYO(r2, set, __VA_ARGS__, .round = 2, CRUET_MAYO_NAMES(set, 3))

#define CRUET_MAYO_R3(set, n, m, o, k, ...) \
    CRUET_MAYO(r3, set, n, m, o, k, __VA_ARGS__, .round = 3, CRUET_MAYO_NAMES(set, 5), \
        .linear_term = 1, .pair_exponents = exponents_##k)

#define CRUET_MAYO_HOLDS CRUET_STANDS(CURRENT, "no known attack brings it below its level")
#define CRUET_MAYO_CLAWS CRUET_STANDS(SUPERSEDED, "round 3 adds a defence against claw finding")

/* ---- Rainbow ---- */

#define CRUET_RAINBOW_FORM(set, form, cpk, csk, q, v1, o1, o2, digest, epk, esk, short_pk, ...) \
    CRUET_INSTANCE(rainbow_##set##_##form, (cpk ? short_pk : epk), (csk ? 64 : esk), \
        CRUET_PACKED(q, v1 + o1 + o2) + 16, \
        .name = "rainbow-" #set "-" #form, \
        .nist_name = "RAINBOW(" #q "," #v1 "," #o1 "," #o2 ") - " #form, \
        .scheme = CRUET_SCHEME_RAINBOW, .round = 3, .aes_rounds = 14, \
        .field = q, .n = v1 + o1 + o2, .m = o1 + o2, .o = o2, .k = 1, \
        .compact_public_key = cpk, .compact_secret_key = csk, \
        .expanded_public_key_bytes = epk, .expanded_secret_key_bytes = esk, \
        .secret_seed_bytes = 32, .public_seed_bytes = (cpk ? 32 : 0), .salt_bytes = 16, \
        .digest_bytes = digest, .keygen_random_bytes = (cpk ? 64 : 32), __VA_ARGS__, \
        CRUET_STANDS(BROKEN, "level-I secret keys were recovered in practice in 2022"))

#define CRUET_RAINBOW(set, ...) \
    CRUET_RAINBOW_FORM(set, classic, 0, 0, __VA_ARGS__) \
    CRUET_RAINBOW_FORM(set, circumzenithal, 1, 0, __VA_ARGS__) \
    CRUET_RAINBOW_FORM(set, compressed, 1, 1, __VA_ARGS__)

#endif

/*           round set  OID arcs    q    n    m */
CRUET_UOV_ROUND(3, Ip,  2, 6, 10, 256, 119, 45, CRUET_UOV_HEURISTIC(CURRENT, 1, 143.9, 143))
CRUET_UOV_ROUND(3, Is,  1, 5,  9,  16, 160, 64, CRUET_UOV_HEURISTIC(CURRENT, 1, 158.1, 143))
CRUET_UOV_ROUND(3, III, 3, 7, 11, 256, 193, 72, CRUET_UOV_COST(CURRENT, 3, 213.1, 207))
CRUET_UOV_ROUND(3, V,   4, 8, 12, 256, 259, 96, CRUET_UOV_COST(CURRENT, 5, 272.1, 272))
CRUET_UOV_ROUND(2, Ip,  2, 6, 10, 256, 112, 44, CRUET_UOV_COST(BELOW_LEVEL, 1, 128, 143))
CRUET_UOV_ROUND(2, Is,  1, 5,  9,  16, 160, 64, CRUET_UOV_HEURISTIC(CURRENT, 1, 158.1, 143))
CRUET_UOV_ROUND(2, III, 3, 7, 11, 256, 184, 72, CRUET_UOV_COST(BELOW_LEVEL, 3, 182, 207))
CRUET_UOV_ROUND(2, V,   4, 8, 12, 256, 244, 96, CRUET_UOV_COST(BELOW_LEVEL, 5, 223, 272))
CRUET_UOV_PAPER(Ip,               256, 112, 44, CRUET_UOV_COST(BELOW_LEVEL, 1, 128, 143))
CRUET_UOV_PAPER(Is,                16, 160, 64, CRUET_UOV_HEURISTIC(SUPERSEDED, 1, 158.1, 143))
CRUET_UOV_PAPER(III,              256, 184, 72, CRUET_UOV_COST(BELOW_LEVEL, 3, 182, 207))
CRUET_UOV_PAPER(V,                256, 244, 96, CRUET_UOV_COST(BELOW_LEVEL, 5, 223, 272))

/*          set   n    m   o   k seed digest  f */
CRUET_MAYO_R3(1,  88,  80,  8, 10, 24, 32, (2, 0, 4, 2), CRUET_MAYO_HOLDS)
CRUET_MAYO_R3(2,  86,  64, 13,  5, 24, 32, (8, 0, 2, 8),
              CRUET_STANDS(BELOW_LEVEL, "a forgery costs 2^140.8 to 2^146.3 by heuristic estimates; "
                                        "level 1 needs 2^143"))
CRUET_MAYO_R3(3, 118, 108, 10, 11, 32, 48, (8, 0, 1, 7), CRUET_MAYO_HOLDS)
CRUET_MAYO_R3(5, 154, 142, 12, 12, 40, 64, (4, 0, 8, 1), CRUET_MAYO_HOLDS)
CRUET_MAYO_R2(1,  86,  78,  8, 10, 24, 32, (8, 1, 1),
              CRUET_STANDS(SUPERSEDED, "solving its equations costs about 2^145, and round 3 adds a "
                                       "defence against claw finding"))
CRUET_MAYO_R2(2,  81,  64, 17,  4, 24, 32, (8, 0, 2, 8),
              CRUET_STANDS(BELOW_LEVEL, "the wedge attack costs about 2^113; level 1 needs 2^143"))
CRUET_MAYO_R2(3, 118, 108, 10, 11, 32, 48, (8, 0, 1, 7), CRUET_MAYO_CLAWS)
CRUET_MAYO_R2(5, 154, 142, 12, 12, 40, 64, (4, 0, 8, 1), CRUET_MAYO_CLAWS)
CRUET_MAYO_R1(1,  66,  64,  8,  9, 24, 32, (8, 0, 2, 8))
CRUET_MAYO_R1(2,  78,  64, 18,  4, 24, 32, (8, 0, 2, 8))
CRUET_MAYO_R1(3,  99,  96, 10, 11, 32, 48, (2, 2, 0, 2))
CRUET_MAYO_R1(5, 133, 128, 12, 12, 40, 64, (4, 8, 0, 4, 2))

/*            set    q  v1  o1  o2 digest full pk  full sk short pk */
CRUET_RAINBOW(I,    16, 36, 32, 32, 32,  161600,  103648,  60192, .level = 1)
CRUET_RAINBOW(III, 256, 68, 32, 48, 48,  882080,  626048, 264608, .level = 3)
CRUET_RAINBOW(V,   256, 96, 36, 64, 64, 1930600, 1408736, 536136, .level = 5)
/* clang-format on */
