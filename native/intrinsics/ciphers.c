// AES, its modes, and the hash of GCM. The JDK keeps their state and expands the key; Nettle does the arithmetic, with
// the processor's own instructions where it has them.
#include <endian.h>

#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/libraries.h"

enum { BLOCK = AES_BLOCK_SIZE };

ALWAYS_INLINE uint8_t *bytes_at(Object *array, int64_t start) { return (uint8_t *)array_elements(array) + start; }

// ---- Keys. ----

typedef struct {
    struct aes256_ctx rounds; // The contexts of the shorter keys are the start of this one.
    nettle_cipher_func *cipher;
    void (*encrypt_chained)(const void *rounds, uint8_t *last, size_t length, uint8_t *to, const uint8_t *from);
} Key;

#define CHOOSE(prefix, suffix)                                       \
    (count == 44   ? (void *)nettle.nettle_##prefix##aes128_##suffix \
     : count == 52 ? (void *)nettle.nettle_##prefix##aes192_##suffix \
                   : (void *)nettle.nettle_##prefix##aes256_##suffix)

// The JDK's round keys are those of FIPS 197, as big-endian words. It has a second set for decrypting, but how Nettle
// orders its own depends on the release, so Nettle derives them from the first. Returns false for another cipher.
static bool read_key(Key *key, Object *cipher, bool decrypts) {
    if (!IS_LOADED(nettle) || !cipher || object_class(cipher)->name != SYMBOL("com/sun/crypto/provider/AESCrypt"))
        return false;
    Object *words = REFERENCE_NAMED(cipher, "K", "[I");
    if (decrypts) {
        Object *both = REFERENCE_NAMED(cipher, "sessionK", "[[I");
        words = array_has_range(both, 0, 2) && access_load(array_slot(both, 1)) == words
                    ? access_load(array_slot(both, 0))
                    : NULL;
    }
    int32_t count = words ? array_length(words) : 0;
    if (count != 44 && count != 52 && count != 60) return false;
    for (int32_t i = 0; i < count; i++) key->rounds.keys[i] = htobe32(((const uint32_t *)array_elements(words))[i]);
    key->cipher = decrypts ? CHOOSE(, decrypt) : CHOOSE(, encrypt);
    key->encrypt_chained = CHOOSE(cbc_, encrypt);
    if (decrypts) ((void (*)(void *, const void *))CHOOSE(, invert_key))(&key->rounds, &key->rounds);
    return true;
}

// (this, from, its start, to, its start)
LARGE_INTRINSIC(aes_block) {
    Object *from = argument(call, 1).ref, *to = argument(call, 3).ref;
    int64_t from_start = argument(call, 2).i, to_start = argument(call, 4).i;
    Key key;
    if (!array_has_range(from, from_start, BLOCK) || !array_has_range(to, to_start, BLOCK) ||
        !read_key(&key, argument(call, 0).ref, false))
        return false;
    key.cipher(&key.rounds, BLOCK, bytes_at(to, to_start), bytes_at(from, from_start));
    return true;
}

// ---- Modes: (this, from, its start, count, to, its start). ----

typedef enum { ECB_ENCRYPT, ECB_DECRYPT, CBC_ENCRYPT, CBC_DECRYPT, CTR } Mode;

// What a mode carries from block to block.
typedef struct {
    uint8_t *block;  // CBC's last block of ciphertext, or CTR's counter.
    uint8_t *stream; // CTR's latest encrypted counter,
    int32_t *used;   // and how much of that has been used.
} Carry;

static uint8_t *block_of(Object *array) { return array && array_length(array) == BLOCK ? bytes_at(array, 0) : NULL; }

static bool find_carry(Carry *carry, Object *self, Mode mode) {
    if (mode <= ECB_DECRYPT) return true;
    if (mode != CTR) return (carry->block = block_of(REFERENCE_NAMED(self, "r", "[B"))) != NULL;
    uint32_t used = OFFSET_NAMED(self, "used", "I");
    *carry = (Carry){block_of(REFERENCE_NAMED(self, "counter", "[B")),
                     block_of(REFERENCE_NAMED(self, "encryptedCounter", "[B")), &FIELD_AT(int32_t, self, used)};
    return carry->block && carry->stream && used;
}

static size_t use_stream(const Carry *carry, size_t length, uint8_t *to, const uint8_t *from) {
    uint32_t used = (uint32_t)LOAD_RELAXED(carry->used);
    size_t done = 0;
    for (; done < length && used < BLOCK; done++) to[done] = from[done] ^ carry->stream[used++];
    *carry->used = (int32_t)used;
    return done;
}

// Any length will do: what is left of the last block's stream is kept for the next call.
static void count_and_mix(const Key *key, const Carry *carry, size_t length, uint8_t *to, const uint8_t *from) {
    static const uint8_t zeros[BLOCK];
    size_t done = use_stream(carry, length, to, from), whole = align_down(length - done, BLOCK);
    nettle.ctr_crypt(&key->rounds, key->cipher, BLOCK, carry->block, whole, to + done, from + done);
    if ((done += whole) == length) return;
    nettle.ctr_crypt(&key->rounds, key->cipher, BLOCK, carry->block, BLOCK, carry->stream, zeros);
    *carry->used = 0;
    use_stream(carry, length - done, to + done, from + done);
}

static NOINLINE bool run_mode(Call call, Mode mode) {
    Object *self = argument(call, 0).ref;
    int64_t from_start = argument(call, 2).i, count = argument(call, 3).i, to_start = argument(call, 5).i;
    if (!self || (mode != CTR && count % BLOCK) || !array_has_range(argument(call, 1).ref, from_start, count) ||
        !array_has_range(argument(call, 4).ref, to_start, count))
        return false;
    // Nettle works in place, but not between ranges that overlap in part.
    if (argument(call, 1).ref == argument(call, 4).ref && from_start != to_start &&
        llabs(from_start - to_start) < count)
        return false;
    Key key;
    Carry carry = {0};
    Object *cipher = REFERENCE_NAMED(self, "embeddedCipher", "Lcom/sun/crypto/provider/SymmetricCipher;");
    if (!find_carry(&carry, self, mode) || !read_key(&key, cipher, mode == ECB_DECRYPT || mode == CBC_DECRYPT))
        return false;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        if (start > 0) find_carry(&carry, argument(call, 0).ref, mode);
        const uint8_t *from = bytes_at(argument(call, 1).ref, from_start) + start;
        uint8_t *to = bytes_at(argument(call, 4).ref, to_start) + start;
        switch (mode) {
        case CBC_ENCRYPT: key.encrypt_chained(&key.rounds, carry.block, length, to, from); break;
        case CBC_DECRYPT: nettle.cbc_decrypt(&key.rounds, key.cipher, BLOCK, carry.block, length, to, from); break;
        case CTR: count_and_mix(&key, &carry, length, to, from); break;
        default: key.cipher(&key.rounds, length, to, from);
        }
    }
    return give_long(call, count);
}

INTRINSIC(aes_ecb_encrypt, .polls = true) { return run_mode(call, ECB_ENCRYPT); }
INTRINSIC(aes_ecb_decrypt, .polls = true) { return run_mode(call, ECB_DECRYPT); }
INTRINSIC(aes_cbc_encrypt, .polls = true) { return run_mode(call, CBC_ENCRYPT); }
INTRINSIC(aes_cbc_decrypt, .polls = true) { return run_mode(call, CBC_DECRYPT); }
INTRINSIC(aes_ctr, .polls = true) { return run_mode(call, CTR); }

// ---- GHASH: (bytes, start, blocks, state, subkey). The JDK has the last two as big-endian halves. ----

static void turn_halves(uint64_t *to, const uint64_t *from) {
    for (int i = 0; i < 2; i++) to[i] = htobe64(from[i]);
}

// Nettle gets the subkey by encrypting zeros. This stands in for the cipher, and gives the subkey that the JDK has.
static void give_subkey(const void *subkey, UNUSED size_t length, uint8_t *to, UNUSED const uint8_t *zeros) {
    turn_halves((uint64_t *)to, subkey);
}

LARGE_INTRINSIC(ghash, .polls = true) {
    int64_t first = argument(call, 1).i, count = argument(call, 2).i * BLOCK;
    if (!IS_LOADED(nettle) || !array_has_range(argument(call, 0).ref, first, count) ||
        !array_has_range(argument(call, 3).ref, 0, 2) || !array_has_range(argument(call, 4).ref, 0, 2))
        return false;
    struct gcm_key key;
    struct gcm_ctx context = {0};
    nettle.gcm_set_key(&key, array_elements(argument(call, 4).ref), give_subkey);
    turn_halves(context.x.u64, array_elements(argument(call, 3).ref));
    FOR_EACH_PIECE_OF(call, start, length, count) {
        nettle.gcm_update(&context, &key, length, bytes_at(argument(call, 0).ref, first) + start);
    }
    turn_halves(array_elements(argument(call, 3).ref), context.x.u64);
    return true;
}

#define PROVIDER "com/sun/crypto/provider/"

const IntrinsicRow cipher_intrinsics[] = {
    {PROVIDER "AESCrypt", "implEncryptBlock", "([BI[BI)V", aes_block},
    {PROVIDER "ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I", aes_ecb_encrypt},
    {PROVIDER "ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I", aes_ecb_decrypt},
    {PROVIDER "CipherBlockChaining", "implEncrypt", "([BII[BI)I", aes_cbc_encrypt},
    {PROVIDER "CipherBlockChaining", "implDecrypt", "([BII[BI)I", aes_cbc_decrypt},
    {PROVIDER "CounterMode", "implCrypt", "([BII[BI)I", aes_ctr},
    {PROVIDER "GHASH", "processBlocks", "([BII[J[J)V", ghash},
    {0},
};
