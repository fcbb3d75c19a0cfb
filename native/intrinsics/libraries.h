// The libraries that intrinsics use: Nettle for digests and ciphers, ISA-L for checksums, and GMP for large numbers.
//
// Each is loaded privately, for the reason in classfile/libzip.h, and only when a class that needs it is initialized.
// If one is not installed, gari warns, its intrinsics decline, and the JDK's own code gives the same results.
#pragma once

#include <gmp.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <nettle/aes.h>
#include <nettle/cbc.h>
#include <nettle/ctr.h>
#include <nettle/gcm.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include "vm/types.h"

// The headers rename these by macros, to the names that the libraries export.
// clang-format off
#define NETTLE_FUNCTIONS(X) \
    X(nettle_md5_compress) X(nettle_sha1_compress) X(sha256_update) X(sha512_update) \
    X(aes128_encrypt) X(aes192_encrypt) X(aes256_encrypt) X(aes128_decrypt) X(aes192_decrypt) X(aes256_decrypt) \
    X(aes128_invert_key) X(aes192_invert_key) X(aes256_invert_key) \
    X(cbc_aes128_encrypt) X(cbc_aes192_encrypt) X(cbc_aes256_encrypt) X(cbc_decrypt) X(ctr_crypt) \
    X(gcm_set_key) X(gcm_update)
#define ISAL_FUNCTIONS(X) X(crc32_gzip_refl) X(crc32_iscsi) X(isal_adler32)
#define GMP_FUNCTIONS(X) X(mpn_mul) X(mpn_sqr) X(mpn_addmul_1) X(mpn_add_n) X(mpn_sub_n) X(mpn_cmp)
// clang-format on

#define X(name) __typeof__(name) *(name);
typedef struct {
    bool is_loaded;
    NETTLE_FUNCTIONS(X)
} Nettle;

typedef struct {
    bool is_loaded;
    ISAL_FUNCTIONS(X)
} Isal;

typedef struct {
    bool is_loaded;
    GMP_FUNCTIONS(X)
} Gmp;
#undef X

extern Nettle nettle;
extern Isal isal;
extern Gmp gmp;

#define IS_LOADED(library) LOAD_ACQUIRE(&(library).is_loaded)

// NativeInterface's `prepare_class`.
void libraries_load_for(Thread *thread, const Class *class);
