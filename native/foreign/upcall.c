// Upcalls: from C to Java, through a function pointer that java.lang.foreign.Linker has made for a method handle.
//
// A function pointer carries no context, so each needs a few bytes of machine code of its own. libffi writes them: a
// closure. Its own allocator would put that on a page that is both writable and executable. So each closure gets a page
// here, together with its description, and the page becomes executable when it is complete.
#include <errno.h>
#include <sys/mman.h>

#include "native/builtins.h"
#include "native/foreign/layout.h"
#include "native/jni/functions.h"
#include "support/cpu.h"
#include "vm/invoke/signature.h"
#include "vm/jdk/known.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

typedef struct {
    ffi_closure closure; // It comes first, so the function pointer is the address of the whole.
    Handle target;       // A global handle.
    Layout layout;
} Upcall;

_Static_assert(sizeof(Upcall) <= CPU_PAGE_SIZE, "an upcall takes one page");

// ---- Threads that C has made. One joins Java as a daemon at its first upcall, and stays until it ends. ----

static pthread_key_t attachment;

static void detach(void *vm) { (*(JavaVM *)vm)->DetachCurrentThread(vm); }

static void create_attachment_key(void) {
    if (pthread_key_create(&attachment, detach) != 0) fail("the process has no key left for thread-specific data");
}

static JNIEnv *attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    JavaVM *vm;
    jsize count;
    JNI_GetCreatedJavaVMs(&vm, 1, &count);
    if (count == 0) pthread_exit(NULL); // The VM has ended, and a library's destructor may be waiting for this thread.
    void *env;
    if ((*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) != JNI_OK)
        fail("out of memory: a native thread cannot be attached for an upcall");
    pthread_once(&once, create_attachment_key);
    pthread_setspecific(attachment, vm);
    return env;
}

// ---- The call. ----

// As MethodHandle.invokeBasic does it.
static Slot invoke_target(JNIEnv *env, const Upcall *upcall, const CWord *words) {
    ENTER_JNI(env);
    Slot slots[1 + UINT8_MAX];
    slots[0].ref = handle_get(upcall->target);
    const Layout *layout = &upcall->layout;
    for (const NativeParameter *at = layout->parameters; at < layout->parameters + layout->parameter_count; at++)
        slots[1 + at->slot] = slot_of_jvalue(at->type, (jvalue){.j = (jlong)words[at->word].bits});
    Object *form = object_load(slots[0].ref, known_field.MethodHandle_form);
    Method *method =
        FIELD_AT(Method *, object_load(form, known_field.LambdaForm_vmentry), known_field.MemberName_vmTarget);
    Slot result = call_with_slots(thread, method, slots);
    // No exception can pass through C. The JDK ends the process for what the target throws, so this one came earlier.
    if (thread_failed(thread))
        fail("an upcall has thrown %s, which C cannot catch", class_java_name(object_class(thread->exception)));
    return result;
}

static void enter_from_c(ffi_cif *cif, void *result, void **arguments, void *context) {
    const Upcall *upcall = context;
    if (current_thread && !current_thread->safe) fail("a function that was linked as critical has made an upcall");
    CWord words[WORD_COUNT], buffer[4] = {0};
    words[0].bits = 0;
    for (unsigned i = 0; i < cif->nargs; i++)
        words[c_signature_word(&upcall->layout.signature, i)] = *(const CWord *)arguments[i];
    words[WORD_RESULT_BUFFER].bits = (uintptr_t)buffer;

    // The target may close the arena of its own stub, and so free the page.
    ResultLayout returned = upcall->layout.result;
    Slot value = invoke_target(current_thread ? jni_env(current_thread) : attach(), upcall, words);
    CWord *registers = ((CResult *)result)->words;
    if (returned.has_buffer) {
        for (size_t i = 0; i < COUNT_OF(returned.registers); i++)
            registers[returned.registers[i].word] = buffer[returned.registers[i].offset / sizeof(CWord)];
    } else {
        // A large struct is returned through a pointer, which comes as the first argument and goes back as the result.
        registers[returned.registers[0].word].bits = returned.type == 'V' ? words[0].bits : (uint64_t)value.i;
    }
}

// ---- Making and freeing. Without a stub, the JDK throws OutOfMemoryError. ----

static jlong make_stub(JNIEnv *env, UNUSED jclass class, jobject target, UNUSED jobject abi, jobject storages) {
    ENTER_VM(env);
    Upcall *upcall = mmap(NULL, sizeof *upcall, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (upcall == MAP_FAILED) return 0;
    layout_read(thread, &upcall->layout, descriptor_of_type_object(thread, field_get_ref(thread, target, "type")),
                field_get_ref(thread, storages, "argRegs"), field_get_ref(thread, storages, "retRegs"));
    upcall->target = global_new(handle_get(target), HANDLE_GLOBAL);
    if (ffi_prep_closure_loc(&upcall->closure, &upcall->layout.signature.cif, enter_from_c, upcall, upcall) != FFI_OK)
        panic("libffi refuses a closure");
    if (mprotect(upcall, sizeof *upcall, PROT_READ | PROT_EXEC) == 0) return (jlong)(intptr_t)upcall;
    if (errno != ENOMEM) throw_unsupported(thread, "An upcall on a system that refuses executable memory");
    global_delete(upcall->target);
    munmap(upcall, sizeof *upcall);
    return 0;
}

static jboolean free_stub(JNIEnv *env, UNUSED jclass class, jlong stub) {
    ENTER_VM(env);
    Upcall *upcall = (Upcall *)(intptr_t)stub;
    global_delete(upcall->target);
    munmap(upcall, sizeof *upcall);
    return true;
}

const Builtin upcall_builtins[] = {
    {"jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub", NULL, make_stub},
    {"jdk/internal/foreign/abi/UpcallStubs", "freeUpcallStub0", NULL, free_stub},
    {0},
};
