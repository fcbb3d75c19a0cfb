// Message digests and checksums. The JDK keeps their state, pads and buffers; a library does the arithmetic.
#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/libraries.h"
#include "native/mapped_fault.h"

// ---- A digest mixes one block into a state of a few words: (this, bytes, start). ----

typedef void Compression(void *state, const uint8_t *block);

ALWAYS_INLINE bool compress(Call call, Object *state, int words, int block_size, Compression *compression) {
    Object *bytes = argument(call, 1).ref;
    int64_t start = argument(call, 2).i;
    if (!IS_LOADED(nettle) || !array_has_range(state, 0, words) || !array_has_range(bytes, start, block_size))
        return false;
    compression(array_elements(state), (const uint8_t *)array_elements(bytes) + start);
    return true;
}

static NOINLINE void compress_md5(void *state, const uint8_t *block) { nettle.nettle_md5_compress(state, block); }
static NOINLINE void compress_sha1(void *state, const uint8_t *block) { nettle.nettle_sha1_compress(state, block); }

// A context with nothing in its buffer compresses a whole block at once.
static NOINLINE void compress_sha256(void *state, const uint8_t *block) {
    struct sha256_ctx context;
    context.count = context.index = 0;
    memcpy(context.state, state, sizeof context.state);
    nettle.sha256_update(&context, SHA256_BLOCK_SIZE, block);
    memcpy(state, context.state, sizeof context.state);
}

static NOINLINE void compress_sha512(void *state, const uint8_t *block) {
    struct sha512_ctx context;
    context.count_low = context.count_high = context.index = 0;
    memcpy(context.state, state, sizeof context.state);
    nettle.sha512_update(&context, SHA512_BLOCK_SIZE, block);
    memcpy(state, context.state, sizeof context.state);
}

#define STATE(descriptor) REFERENCE_NAMED(argument(call, 0).ref, "state", descriptor)

INTRINSIC(md5) { return compress(call, STATE("[I"), 4, MD5_BLOCK_SIZE, compress_md5); }
INTRINSIC(sha1) { return compress(call, STATE("[I"), 5, SHA1_BLOCK_SIZE, compress_sha1); }
INTRINSIC(sha256) { return compress(call, STATE("[I"), 8, SHA256_BLOCK_SIZE, compress_sha256); }
INTRINSIC(sha512) { return compress(call, STATE("[J"), 8, SHA512_BLOCK_SIZE, compress_sha512); }

// ---- A checksum takes (its value so far, an array or an address, start, count). CRC32C has an end for the count. ----

typedef enum { CRC32, CRC32C, ADLER32 } Checksum;

static NOINLINE uint32_t add_bytes(Checksum kind, uint32_t sum, uint8_t *bytes, size_t length) {
    switch (kind) {
    case CRC32: return isal.crc32_gzip_refl(sum, bytes, length);
    case CRC32C: return isal.crc32_iscsi(bytes, (int)length, sum);
    default: return isal.isal_adler32(sum, bytes, length);
    }
}

ALWAYS_INLINE bool add_up(Call call, Checksum kind, bool is_off_heap) {
    int64_t first = argument(call, 2 + is_off_heap).i;
    int64_t count = argument(call, 3 + is_off_heap).i - (kind == CRC32C ? first : 0);
    if (!IS_LOADED(isal) || !(is_off_heap ? count >= 0 : array_has_range(argument(call, 1).ref, first, count)))
        return false;
    uint32_t sum = (uint32_t)argument(call, 0).i;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        uint8_t *bytes = (uint8_t *)argument(call, 1).i + (is_off_heap ? 0 : ARRAY_HEADER_SIZE) + first + start;
        sum = add_bytes(kind, sum, bytes, length);
    }
    return give_int(call, (int32_t)sum);
}

#define DEFINE_CHECKSUM(name, kind)                                                                \
    INTRINSIC(name##_of_array, EFFECTS_READS, .polls = true) { return add_up(call, kind, false); } \
    GUARDED_INTRINSIC(name##_of_memory, true, .polls = true) { return add_up(call, kind, true); }

DEFINE_CHECKSUM(crc32, CRC32)
DEFINE_CHECKSUM(crc32c, CRC32C)
DEFINE_CHECKSUM(adler32, ADLER32)

const IntrinsicRow digest_intrinsics[] = {
    {"sun/security/provider/MD5", "implCompress0", "([BI)V", md5},
    {"sun/security/provider/SHA", "implCompress0", "([BI)V", sha1},
    {"sun/security/provider/SHA2", "implCompress0", "([BI)V", sha256},
    {"sun/security/provider/SHA5", "implCompress0", "([BI)V", sha512},
    {"java/util/zip/CRC32", "updateBytes0", "(I[BII)I", crc32_of_array},
    {"java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I", crc32_of_memory},
    {"java/util/zip/CRC32C", "updateBytes", "(I[BII)I", crc32c_of_array},
    {"java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I", crc32c_of_memory},
    {"java/util/zip/Adler32", "updateBytes", "(I[BII)I", adler32_of_array},
    {"java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", adler32_of_memory},
    {0},
};
