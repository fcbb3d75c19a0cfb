// The native methods of java.lang.invoke.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "support/cpu.h"
#include "vm/classes/resolve.h"
#include "vm/compiler_door.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"

// The mode of MethodHandles.publicLookup.
enum { LOOKUP_UNCONDITIONAL = 0x20 };

static int32_t flags_of(Handle member_name) { return (int32_t)field_get_int(member_name, "flags"); }

// Method handles follow reflection's rule on which final fields may be written.
static void mark_trusted_final(Handle member_name) {
    if (flags_of(member_name) & MEMBER_IS_FIELD && field_is_trusted_final(member_name_target(member_name)))
        field_set_int(member_name, "flags", flags_of(member_name) | MEMBER_TRUSTED_FINAL);
}

// `reflected` is a Method, a Constructor or a Field. A signature polymorphic method has no one type, so its name stays
// unresolved, and the JDK notices that.
static void member_init(JNIEnv *env, UNUSED jclass class, jobject member_name, jobject reflected) {
    ENTER_VM(env);
    if (handle_class(reflected)->name == SYMBOL("java/lang/reflect/Field")) {
        member_name_set_field(thread, member_name, reflect_field_of(reflected), false);
        mark_trusted_final(member_name);
        return;
    }
    Method *method = reflect_method_of(reflected);
    if (polymorphic_declaration(method->owner, method->name) != method)
        member_name_set_method(thread, member_name, method, true);
}

static void member_expand(JNIEnv *env, UNUSED jclass class, jobject member_name) {
    ENTER_VM(env);
    member_name_expand(thread, member_name);
}

static jobject member_resolve(JNIEnv *env, UNUSED jclass class, jobject member_name, jclass caller, jint lookup_mode,
                              jboolean speculative) {
    ENTER_VM(env);
    if (member_name_resolve(thread, member_name, class_of_mirror(caller), lookup_mode & LOOKUP_UNCONDITIONAL)) {
        mark_trusted_final(member_name);
        return member_name;
    }
    if (speculative && exception_is(thread, "java/lang/LinkageError")) exception_take(thread);
    return NULL;
}

static const Field *resolved_field(Thread *thread, Handle member_name) {
    const Field *field = flags_of(member_name) & MEMBER_IS_FIELD ? member_name_target(member_name) : NULL;
    if (!field) throw_new(thread, "java/lang/InternalError", "not a resolved field");
    return field;
}

static jlong field_offset(JNIEnv *env, UNUSED jclass class, jobject member_name) {
    ENTER_VM(env);
    const Field *field = resolved_field(thread, member_name);
    return field ? field->offset : 0;
}

static jobject static_field_base(JNIEnv *env, UNUSED jclass class, jobject member_name) {
    ENTER_VM(env);
    const Field *field = resolved_field(thread, member_name);
    return field ? class_handle(thread, field->owner) : NULL;
}

// For the JDK's assertions: a field's offset and class, or a method's dispatch index and the name itself.
static jobject member_vm_info(JNIEnv *env, UNUSED jclass class, jobject member_name) {
    ENTER_VM(env);
    ReferenceKind kind = member_flags_kind(flags_of(member_name));
    int64_t index = NO_DISPATCH;
    Handle target = member_name;
    if (kind <= REF_PUT_STATIC) {
        const Field *field = member_name_target(member_name);
        index = field->offset;
        target = class_handle(thread, field->owner);
    } else if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE) {
        // The JDK expects no negative index here, so an interface's method gives its place in the interface.
        const Method *method = member_name_target(member_name);
        index = class_is_interface(method->owner) ? method - method->owner->methods : method->dispatch_index;
    }
    Handle boxed_index = box_new(thread, 'J', (Slot){.i = index});
    Handle info = boxed_index ? array_new_of(thread, known_class.Object, 2) : NULL;
    if (!info) return NULL;
    array_set(info, 0, boxed_index);
    array_set(info, 1, target);
    return info;
}

// Every call reads the target anew, so there is no code to invalidate. The fence makes the store a volatile one.
static void set_call_site_target(JNIEnv *env, UNUSED jclass class, jobject call_site, jobject target) {
    ENTER_VM(env);
    field_set_ref(call_site, "target", target);
    cpu_full_fence();
    if (vm_compiler) vm_compiler->call_site_changed(thread, call_site);
}

// The JDK's assertions compare its constants with those that the VM lists. Leaving the name null ends the list.
static jint named_constant(UNUSED JNIEnv *env, UNUSED jclass class, UNUSED jint number, UNUSED jobject name_box) {
    return 0;
}

// The VM keeps nothing for a call site that would need clearing.
static void clear_call_site_context(UNUSED JNIEnv *env, UNUSED jclass class, UNUSED jobject context) {}

// Nothing in the JDK calls the first, and the second serves a VM that does not resolve static arguments in advance.
static jint get_members(JNIEnv *env) {
    ENTER_VM(env);
    throw_unsupported(thread, "MethodHandleNatives.getMembers");
    return 0;
}

static void copy_out_bootstrap_arguments(JNIEnv *env) {
    ENTER_VM(env);
    throw_unsupported(thread, "MethodHandleNatives.copyOutBootstrapArguments");
}

// Bytecode links these two for the descriptor at its call site, so only reflection and JNI reach the declarations.
static jobject refuse_reflective_call(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    return throw_new(thread, "java/lang/UnsupportedOperationException",
                     "MethodHandle.%s cannot be invoked reflectively", name);
}

static jobject invoke(JNIEnv *env, UNUSED jobject handle, UNUSED jobject arguments) {
    return refuse_reflective_call(env, "invoke");
}

static jobject invoke_exact(JNIEnv *env, UNUSED jobject handle, UNUSED jobject arguments) {
    return refuse_reflective_call(env, "invokeExact");
}

static jobject refuse_access_mode(JNIEnv *env) {
    ENTER_VM(env);
    return throw_new(thread, "java/lang/UnsupportedOperationException",
                     "VarHandle access mode methods cannot be invoked reflectively");
}

#define NATIVES "java/lang/invoke/MethodHandleNatives"

const Builtin method_handle_builtins[] = {
    {NATIVES, "init", NULL, member_init},
    {NATIVES, "expand", NULL, member_expand},
    {NATIVES, "resolve", NULL, member_resolve},
    {NATIVES, "objectFieldOffset", NULL, field_offset},
    {NATIVES, "staticFieldOffset", NULL, field_offset},
    {NATIVES, "staticFieldBase", NULL, static_field_base},
    {NATIVES, "getMemberVMInfo", NULL, member_vm_info},
    {NATIVES, "setCallSiteTargetNormal", NULL, set_call_site_target},
    {NATIVES, "setCallSiteTargetVolatile", NULL, set_call_site_target},
    {NATIVES, "getNamedCon", NULL, named_constant},
    {NATIVES, "clearCallSiteContext", NULL, clear_call_site_context},
    {NATIVES, "getMembers", NULL, get_members},
    {NATIVES, "copyOutBootstrapArguments", NULL, copy_out_bootstrap_arguments},
    {"java/lang/invoke/MethodHandle", "invoke", NULL, invoke},
    {"java/lang/invoke/MethodHandle", "invokeExact", NULL, invoke_exact},
    {"java/lang/invoke/VarHandle", NULL, NULL, refuse_access_mode},
    {0},
};
