#include "classfile/libzip.h"

#include <dlfcn.h>
#include <pthread.h>

#include "support/base.h"

Libzip libzip;

static void *find(void *library, const char *name) {
    void *function = dlsym(library, name);
    if (!function) fail("cannot use libzip: %s", dlerror());
    return function;
}

static void load(void) {
    // Debian 12 numbers the same interface 4.
    void *library = dlopen("libzip.so.5", RTLD_LAZY | RTLD_LOCAL);
    if (!library) library = dlopen("libzip.so.4", RTLD_LAZY | RTLD_LOCAL);
    if (!library) fail("cannot load libzip, which reads jars: %s", dlerror());
#define X(name) libzip.name = find(library, "zip_" #name);
    LIBZIP_FUNCTIONS(X)
#undef X
}

void libzip_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}
