#include "native/intrinsics/libraries.h"

#include <dlfcn.h>

#include "support/log.h"
#include "vm/objects/class.h"
#include "vm/threads/safepoint.h"

Nettle nettle;
Isal isal;
Gmp gmp;

static bool warn_unless(bool is_complete, const char *work) {
    if (!is_complete) log_print(LOG_WARNING, LOG_JIT, "%s will be slow, for lack of a library: %s", work, dlerror());
    return is_complete;
}

#define TEXT_OF(name) #name
#define FIND(name) &&(functions->name = dlsym(library, TEXT_OF(name)))

#define DEFINE_LOADER(variable, FUNCTIONS, file, work)                                    \
    static void load_##variable(void) {                                                   \
        __typeof__(variable) *functions = &(variable);                                    \
        void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);                             \
        STORE_RELEASE(&functions->is_loaded, warn_unless(library FUNCTIONS(FIND), work)); \
    }

DEFINE_LOADER(nettle, NETTLE_FUNCTIONS, "libnettle.so.8", "Digests and AES")
DEFINE_LOADER(isal, ISAL_FUNCTIONS, "libisal.so.2", "Checksums")
DEFINE_LOADER(gmp, GMP_FUNCTIONS, "libgmp.so.10", "BigInteger")

// The thread is safe meanwhile, since the dynamic linker may have to wait for one that is loading a JNI library.
static void load_once(Thread *thread, pthread_once_t *once, void (*load)(void)) {
    safepoint_enter(thread);
    pthread_once(once, load);
    safepoint_leave(thread);
}

void libraries_load_for(Thread *thread, const Class *class) {
    static pthread_once_t nettle_once = PTHREAD_ONCE_INIT, isal_once = PTHREAD_ONCE_INIT, gmp_once = PTHREAD_ONCE_INIT;
    Symbol name = class->name;
    if (name == SYMBOL("sun/security/provider/DigestBase") || name == SYMBOL("com/sun/crypto/provider/AESCrypt"))
        load_once(thread, &nettle_once, load_nettle);
    if (name == SYMBOL("java/util/zip/CRC32") || name == SYMBOL("java/util/zip/CRC32C") ||
        name == SYMBOL("java/util/zip/Adler32"))
        load_once(thread, &isal_once, load_isal);
    if (name == SYMBOL("java/math/BigInteger")) load_once(thread, &gmp_once, load_gmp);
}
