// The questions that the JDK answers by searching the current thread's stack for one frame.
#include "native/jni/jni_env.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/stack/callers.h"
#include "vm/stack/frames.h"

// Frame 0 is Reflection.getCallerClass, and frame 1 is the method that wants to know who called it.
JNIEXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    ENTER_VM(env);
    int depth = 0;
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        if (depth == 1 && !method->caller_sensitive)
            return throw_new(thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
        if (depth++ > 1 && !method_is_reflection_plumbing(method)) return class_handle(thread, method->owner);
    }
    return NULL;
}

// Deserialization looks for classes in this loader. Those that hold reflection's generated accessors do not count.
JNIEXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    ENTER_VM(env);
    FOR_EACH_FRAME(frame, thread) {
        const Class *class = frame->method->owner;
        if (!class->loader->is_jdk &&
            !class_extends_boot_class(class, SYMBOL("jdk/internal/reflect/MagicAccessorImpl")))
            return loader_handle(thread, class->loader);
    }
    return NULL;
}

// After a stack overflow the JDK no longer trusts the thread's own note of its scoped values. The bindings in force are
// the first argument of the newest call of runWith.
JNIEXPORT jobject JVM_FindScopedValueBindings(JNIEnv *env, UNUSED jclass thread_class) {
    ENTER_VM(env);
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        if (method->name != SYMBOL("runWith") || method->owner->loader != &boot_loader) continue;
        Symbol owner = method->owner->name;
        if (owner != SYMBOL("java/lang/Thread") && owner != SYMBOL("java/lang/ScopedValue$Carrier")) continue;
        Object *bindings = frame_reference(frame, 1);
        if (bindings) return handle_new(thread, bindings);
    }
    return NULL;
}
