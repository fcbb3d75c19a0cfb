// What the security manager of JDK 17 and 21 asks about the stack: whose code is on it.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/stack/callers.h"
#include "vm/stack/frames.h"

typedef VECTOR(Class *) ClassList;

static Object *protection_domain(Class *class) {
    return object_load(class_mirror(class), known_field.Class_protectionDomain);
}

// Every doPrivileged ends in executePrivileged(action, context, caller).
enum { PRIVILEGED_CONTEXT = 1, PRIVILEGED_CALLER = 2 };

static bool is_privileged_call(const Method *method) {
    return method->name == SYMBOL("executePrivileged") &&
           class_extends_boot_class(method->owner, SYMBOL("java/security/AccessController"));
}

// Lists one class for each run of frames with the same protection domain, down to the newest privileged call.
// Returns that call's frame, if there is one. The JDK's own classes have no domain, and may do everything.
static JavaFrame collect_domains(Thread *thread, ClassList *classes) {
    const Object *previous = NULL;
    FOR_EACH_FRAME(frame, thread) {
        bool privileged = is_privileged_call(frame->method);
        Class *class = privileged ? class_of_mirror(handle_new(thread, frame_reference(frame, PRIVILEGED_CALLER)))
                                  : frame->method->owner;
        const Object *domain = class ? protection_domain(class) : NULL;
        if (domain && domain != previous) {
            VECTOR_PUSH(classes, class);
            previous = domain;
        }
        if (privileged) return *frame;
    }
    return (JavaFrame){0};
}

// A ProtectionDomain[], or null if it would be empty.
static Handle domain_array(Thread *thread, const ClassList *classes) {
    Class *domain_class = classes->count > 0 ? class_load_boot(thread, "java/security/ProtectionDomain") : NULL;
    return ARRAY_OF(thread, domain_class, classes->count, i, handle_new(thread, protection_domain(classes->items[i])));
}

JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, UNUSED jclass controller) {
    ENTER_VM(env);
    ClassList classes = {0};
    JavaFrame privileged = collect_domains(thread, &classes);
    Handle privileged_context =
        privileged.method ? handle_new(thread, frame_reference(&privileged, PRIVILEGED_CONTEXT)) : NULL;
    Handle domains = domain_array(thread, &classes);
    free(classes.items);
    // Null tells the JDK that nothing limits the caller.
    if (thread_failed(thread) || (!domains && privileged.method && !privileged_context)) return NULL;

    Handle context = object_new_named(thread, "java/security/AccessControlContext");
    if (!context) return NULL;
    field_set_ref(context, "context", domains);
    field_set_ref(context, "privilegedContext", privileged_context);
    field_set_int(context, "isPrivileged", privileged.method != NULL);
    field_set_int(context, "isAuthorized", true);
    return context;
}

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, UNUSED jclass controller) {
    ENTER_VM(env);
    return field_get_ref(thread, handle_new(thread, thread->current), "inheritedAccessControlContext");
}

JNIEXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    ENTER_VM(env);
    ClassList classes = {0};
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        if (!(method->flags & ACC_NATIVE) && !method_is_reflection_plumbing(method))
            VECTOR_PUSH(&classes, method->owner);
    }
    Handle array = reflect_class_array(thread, classes.items, classes.count);
    free(classes.items);
    return array;
}
