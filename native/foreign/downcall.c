// The JDK asks the VM for a "stub" for each kind of call, and keeps its address in a NativeEntryPoint. Its method
// handles end in MethodHandle.linkToNative, which takes that object as its last argument. gari's stub is a native
// method that no class declares, whose first parameters include the C function's address. So linkToNative is a linker
// like the others, and the interpreter and the compiler treat a downcall as they treat JNI.
#include "native/foreign/downcall.h"

#include <errno.h>

#include "native/builtins.h"
#include "native/foreign/layout.h"
#include "native/jni/bridge.h"
#include "native/jni/jni_env.h"
#include "support/memory_stream.h"
#include "vm/classes/resolve.h"
#include "vm/invoke/signature.h"
#include "vm/objects/objects.h"

typedef struct {
    NativeCall call;
    bool captures_errno;
    Layout layout;
    Method method;
} Downcall;

Slot downcall_run(Thread *thread, Method *method, Slot *arguments) {
    const Downcall *downcall = (const Downcall *)method->native_call;
    const Layout *layout = &downcall->layout;
    CWord words[WORD_COUNT];
    for (const NativeParameter *at = layout->parameters; at < layout->parameters + layout->parameter_count; at++) {
        assert(at->type != 'L' || downcall->call.is_critical);
        words[at->word].bits = (uint64_t)arguments[at->slot].i;
        if (at->type == 'L') words[at->word].bits += (uint64_t)arguments[at->slot + 1].i;
    }

    if (!downcall->call.is_critical) safepoint_enter(thread);
    // NOLINTBEGIN(clang-analyzer-core.*): the JDK passes the function, and each buffer that it has asked for.
    CResult result = c_call(&layout->signature, (void *)words[WORD_FUNCTION].bits, words);
    // This comes first, since whatever the VM does next may set errno again.
    if (downcall->captures_errno) *(int32_t *)words[WORD_CALL_STATE].bits = errno;
    const ResultLayout *returned = &layout->result;
    for (size_t i = 0; returned->has_buffer && i < COUNT_OF(returned->registers); i++) {
        CWord *place = (CWord *)(words[WORD_RESULT_BUFFER].bits + returned->registers[i].offset);
        *place = result.words[returned->registers[i].word];
    }
    // NOLINTEND(clang-analyzer-core.*)
    if (!downcall->call.is_critical) safepoint_leave(thread);
    return bridge_finish_call(thread, result.words[returned->registers[0].word].bits, NULL);
}

// ---- Stubs. Compiled code may name one, so they are never freed. Calls of one kind share theirs instead. ----

static Symbol kind_of(const Downcall *downcall, Symbol descriptor) {
    AUTO_FREE char *text = NULL;
    FILE *out = memory_stream_open(&text);
    const Layout *layout = &downcall->layout;
    fprintf(out, "%s %d %d %d %d %d", descriptor, downcall->call.is_critical, layout->result.has_buffer,
            layout->signature.result_registers, layout->result.registers[0].word, layout->result.registers[1].word);
    for (size_t i = 0; i < layout->parameter_count; i++) fprintf(out, " %d", layout->parameters[i].word);
    fclose(out);
    return symbol_of(text);
}

static void complete(Downcall *downcall, const Class *owner, Symbol descriptor) {
    downcall->call.parameters = downcall->layout.parameters;
    downcall->call.parameter_count = downcall->layout.parameter_count;
    downcall->call.wants_stub = !downcall->captures_errno && !downcall->layout.result.has_buffer;
    downcall->method = polymorphic_instance(polymorphic_declaration(owner, SYMBOL("linkToNative")), descriptor);
    downcall->method.native_call = &downcall->call;
}

static jlong make_stub(JNIEnv *env, UNUSED jclass class, jobject type, UNUSED jobject abi, jobjectArray parameters,
                       jobjectArray results, UNUSED jboolean has_result_buffer, jint captured_state,
                       jboolean needs_transition) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Map by_kind;
    ENTER_VM(env);
    Class *owner = class_load_boot(thread, "java/lang/invoke/MethodHandle");
    if (!owner) return 0;
    Symbol descriptor = descriptor_of_type_object(thread, type);
    Downcall *made = allocate_zeroed(1, sizeof *made);
    made->captures_errno = captured_state != 0; // Linux has no other state to capture.
    made->call.is_critical = !needs_transition;
    layout_read(thread, &made->layout, descriptor, parameters, results);
    // Whoever asks to capture no state at all still passes memory for it.
    for (size_t i = 0; i < made->layout.parameter_count && !made->captures_errno; i++)
        if (made->layout.parameters[i].word == WORD_CALL_STATE) made->layout.parameters[i].word = WORD_UNUSED;
    Symbol kind = kind_of(made, descriptor);

    pthread_mutex_lock(&lock);
    Downcall *downcall = map_get(&by_kind, kind);
    if (downcall) {
        free(made);
    } else {
        complete(downcall = made, owner, descriptor);
        map_put(&by_kind, symbol_keep(kind), made);
    }
    pthread_mutex_unlock(&lock);
    return (jlong)(intptr_t)&downcall->method;
}

static jboolean free_stub(void) { return true; }

const Builtin downcall_builtins[] = {
    {"jdk/internal/foreign/abi/NativeEntryPoint", "makeDowncallStub", NULL, make_stub},
    {"jdk/internal/foreign/abi/NativeEntryPoint", "freeDowncallStub0", NULL, free_stub},
    {0},
};
