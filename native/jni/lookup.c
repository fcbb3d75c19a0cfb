// A native method that nobody has registered is looked for among gari's built-in ones and in libjava, if its class is
// the boot loader's, and then in the libraries that its loader has loaded. A library exports it under a name made from
// the class and the method (the short name), or from these and the parameters (the long name).
#include "native/jni/lookup.h"

#include <stdio.h>

#include "native/builtins.h"
#include "native/jvm/libraries.h"
#include "support/utf8.h"
#include "vm/classes/loader.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/tools_door.h"
#include "vm/upcalls.h"

static bool is_letter_or_digit(unsigned unit) {
    return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

// Spells text with the characters of a C identifier, as the JNI specification says. To be freed.
// Returns NULL if a part starts with a digit that, behind the '_' in front of it, would read as an escape.
static char *mangle(const char *at, size_t length) {
    enum { LONGEST_ESCAPE = 6 };
    char *mangled = allocate_zeroed(length + 1, LONGEST_ESCAPE), *out = mangled;
    for (const char *start = at, *end = at + length; at < end;) {
        if ((at == start || at[-1] == '/') && *at >= '0' && *at <= '3') {
            free(mangled);
            return NULL;
        }
        unsigned unit = utf8_decode(&at);
        switch (unit) {
        case '/': out = stpcpy(out, "_"); break;
        case '_': out = stpcpy(out, "_1"); break;
        case ';': out = stpcpy(out, "_2"); break;
        case '[': out = stpcpy(out, "_3"); break;
        default: out += snprintf(out, LONGEST_ESCAPE + 1, is_letter_or_digit(unit) ? "%c" : "_0%04x", unit);
        }
    }
    return mangled;
}

static void *find_in_loader(Thread *thread, Method *method, const char *name) {
    HANDLE_SCOPE(thread);
    Handle loader = loader_handle(thread, method->owner->loader);
    Handle entry = string_new(thread, name);
    if (!entry) return NULL;
    Result address;
    if (jdk->find_native_takes_class) {
        Handle java_name = string_new(thread, method->name);
        address = call_static(thread, "java/lang/ClassLoader", "findNative",
                              "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J", loader,
                              class_handle(thread, method->owner), entry, java_name);
    } else {
        address = call_static(thread, "java/lang/ClassLoader", "findNative",
                              "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", loader, entry);
    }
    return (void *)(intptr_t)address.value.i;
}

static void *find_exported(Thread *thread, Method *method) {
    const char *first = method->descriptor + 1, *end = descriptor_result(method->descriptor) - 1;
    AUTO_FREE char *class = mangle(method->owner->name, strlen(method->owner->name));
    AUTO_FREE char *name = mangle(method->name, strlen(method->name));
    AUTO_FREE char *parameters = mangle(first, (size_t)(end - first));
    if (!class || !name) return NULL;
    AUTO_FREE char *short_name = text_format("Java_%s_%s", class, name);
    AUTO_FREE char *long_name = parameters ? text_format("%s__%s", short_name, parameters) : NULL;

    void *function = NULL;
    if (method->owner->loader == &boot_loader) {
        function = libjava_find(short_name);
        if (!function && long_name) function = libjava_find(long_name);
    }
    if (!function) function = find_in_loader(thread, method, short_name);
    if (!function && long_name && !thread_failed(thread)) function = find_in_loader(thread, method, long_name);
    return function;
}

void *native_lookup(Thread *thread, Method *method) {
    void *function = method->owner->loader == &boot_loader ? builtins_find(method) : NULL;
    if (!function && vm_tools) function = vm_tools->find_native(method);
    if (!function) function = find_exported(thread, method);
    if (!function && !thread_failed(thread)) throw_about_method(thread, "java/lang/UnsatisfiedLinkError", method);
    return function;
}
