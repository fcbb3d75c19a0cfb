// How classes belong together: inner and enclosing classes, nests, and sealed classes with their subclasses.
// Each relation is written in the class files of both sides, which may have been compiled apart and may disagree.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/classes/access_control.h"
#include "vm/classes/resolve.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

// Whether the CONSTANT_Class at `index` of `from`, which may be 0, stands for `class`. Comparing the names first keeps
// unrelated classes from being loaded.
static bool refers_to(Thread *thread, Class *from, uint32_t index, Class *class) {
    if (from == class && index == from->file->this_class) return true;
    if (index == 0 || thread_failed(thread) || constant_text(from->file, index) != class->name) return false;
    return resolve_class(thread, class_pool(from), index) == class;
}

// The row for `inner` in the InnerClasses attribute of `from`, or NULL.
static const InnerClass *find_inner_class(Thread *thread, Class *from, Class *inner) {
    for (size_t i = 0; from->file && i < from->file->inner_class_count; i++) {
        const InnerClass *row = &from->file->inner_classes[i];
        if (refers_to(thread, from, row->inner_class, inner)) return row;
    }
    return NULL;
}

JNIEXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    const InnerClass *row = find_inner_class(thread, class, class);
    return row ? reflect_utf8(thread, class->file, row->inner_name) : NULL;
}

// Null for a local or anonymous class, which has an enclosing class but is no member of it.
JNIEXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    const InnerClass *row = find_inner_class(thread, class, class);
    if (!row) return NULL;
    bool is_member = row->outer_class != 0;
    uint32_t outer_index = is_member ? row->outer_class : class->file->enclosing_class;
    Class *outer = outer_index ? resolve_class(thread, class_pool(class), outer_index) : NULL;
    if (!outer) return NULL;

    const InnerClass *echo = find_inner_class(thread, outer, class);
    if (echo && (is_member ? refers_to(thread, outer, echo->outer_class, outer) : echo->outer_class == 0))
        return is_member ? class_handle(thread, outer) : NULL;
    if (!thread_failed(thread)) {
        throw_new(thread, "java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
                  class_java_name(outer), class_java_name(class));
    }
    return NULL;
}

JNIEXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    size_t row_count = class->file ? class->file->inner_class_count : 0;
    AUTO_FREE Class **members = allocate_zeroed(row_count + 1, sizeof(Class *));
    size_t count = 0;
    for (size_t i = 0; i < row_count; i++) {
        const InnerClass *row = &class->file->inner_classes[i];
        if (row->inner_class && refers_to(thread, class, row->outer_class, class))
            members[count++] = resolve_class(thread, class_pool(class), row->inner_class);
        if (thread_failed(thread)) return NULL;
    }
    return reflect_class_array(thread, members, count);
}

// The enclosing class, and the name and descriptor of the method; those two are null for code in an initializer.
JNIEXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    const ClassFile *file = class->file;
    Class *enclosing =
        file && file->enclosing_class ? resolve_class(thread, class_pool(class), file->enclosing_class) : NULL;
    Handle info = enclosing ? array_new_of(thread, known_class.Object, 3) : NULL;
    if (!info) return NULL;
    array_set(info, 0, class_handle(thread, enclosing));
    if (file->enclosing_method) {
        NameAndType method = constant_name_and_type(file, file->enclosing_method);
        array_set(info, 1, string_literal(thread, method.name));
        if (!thread_failed(thread)) array_set(info, 2, string_literal(thread, method.descriptor));
    }
    return thread_failed(thread) ? NULL : info;
}

// ---- Nests and sealed classes. ----

static Class *nest_host(Thread *thread, Class *class) { return class->file ? class_nest_host(thread, class) : class; }

// A listed class that cannot be loaded is left out. Only a VirtualMachineError stays pending.
static Class *resolve_listed(Thread *thread, Class *from, uint32_t index) {
    HANDLE_SCOPE(thread);
    Class *class = resolve_class(thread, class_pool(from), index);
    if (!class && !exception_is(thread, "java/lang/VirtualMachineError")) exception_take(thread);
    return class && class->file ? class : NULL;
}

JNIEXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_handle(thread, nest_host(thread, class_of_mirror(mirror)));
}

JNIEXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass first, jclass second) {
    ENTER_VM(env);
    const Class *host = nest_host(thread, class_of_mirror(first));
    return host && host == nest_host(thread, class_of_mirror(second));
}

JNIEXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *host = nest_host(thread, class_of_mirror(mirror));
    if (!host) return NULL;
    IndexList listed = host->file ? host->file->nest_members : (IndexList){0};
    AUTO_FREE Class **members = allocate_zeroed(listed.count + 1U, sizeof(Class *));
    size_t count = 0;
    members[count++] = host;
    for (size_t i = 0; i < listed.count; i++) {
        Class *member = resolve_listed(thread, host, listed.items[i]);
        if (member && nest_host(thread, member) == host) members[count++] = member;
        if (thread_failed(thread)) return NULL;
    }
    return reflect_class_array(thread, members, count);
}

// Null if the class is not sealed.
JNIEXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    if (!class->file || !class->file->permitted_subclasses.items) return NULL;
    IndexList listed = class->file->permitted_subclasses;
    AUTO_FREE Class **subclasses = allocate_zeroed(listed.count + 1U, sizeof(Class *));
    size_t count = 0;
    for (size_t i = 0; i < listed.count; i++) {
        Class *subclass = resolve_listed(thread, class, listed.items[i]);
        if (thread_failed(thread)) return NULL;
        if (subclass) subclasses[count++] = subclass;
    }
    return reflect_class_array(thread, subclasses, count);
}
