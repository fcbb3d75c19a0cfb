// An input is a class file. A running VM defines it in a new loader, verifies it, and translates each of its methods
// with and without optimisations. None of its code runs: AlteredClasses.java sees to that.
#include "native/native.h"
#include "vm/classes/construction.h"
#include "vm/interpreter/translate.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/options/command_line.h"
#include "vm/threads/safepoint.h"
#include "vm/upcalls.h"
#include "vm/vm.h"

static Thread *thread;

// The seeds' other classes come from the class path.
int LLVMFuzzerInitialize(UNUSED int *argc, UNUSED char ***argv) {
    static const char *const words[] = {"-XX:+UseSerialGC",         "-Xmx32m",         "-Xmn2m", "-Xrs",
                                        "-XX:MaxMetaspaceSize=64m", "--enable-preview"};
    options_parse(COUNT_OF(words), words);
    const char *problem = options_find_jdk();
    if (problem) fail("%s", problem);
    options_find_stubs();
    options_supply_properties();
    thread = vm_create(&native_interface);
    return 0;
}

static void translate_all(Class *class, bool optimize) {
    options.optimize_bytecode = optimize;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        method->code = NULL;
        method_translate(thread, method);
        exception_take(thread);
    }
}

static void define(const uint8_t *bytes, size_t size) {
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    Handle loader = call_new(thread, "java/security/SecureClassLoader", "()V");
    if (!loader) panic("no class loader can be made");
    Class *class = class_define(thread, &(ClassDefinition){loader_of(loader), .bytes = bytes, .length = size});
    bool linked = class && class_link(thread, class);
    if (linked == (exception_take(thread) != NULL)) panic("a class must either link or throw");
    if (!linked) return;
    translate_all(class, false);
    translate_all(class, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    safepoint_leave(thread);
    define(bytes, size);
    safepoint_enter(thread);
    return 0;
}
