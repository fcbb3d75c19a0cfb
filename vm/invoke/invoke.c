// The JDK does the real work of java.lang.invoke in Java. The VM resolves what the constant pool names, and hands it to
// a method of MethodHandleNatives; for a call, that answers with a static method to run and a last argument for it.
#include "vm/invoke/invoke.h"

#include "vm/classes/resolve.h"
#include "vm/invoke/call_site.h"
#include "vm/invoke/member_name.h"
#include "vm/invoke/signature.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/upcalls.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

// ---- Method handle constants. ----

// The JDK resolves the member again. Doing it here first gives a failure the error that bytecode would get.
static bool check_member(Thread *thread, Class *from, const MemberReference *member) {
    if (member->kind <= REF_PUT_STATIC)
        return resolve_field_in(thread, NULL, member->named, member->name, member->descriptor) != NULL;
    return polymorphic_declaration(member->named, member->name) || member_resolve_method(thread, from, member);
}

// A MethodType for a method's descriptor, and a Class for a field's.
static Handle type_object(Thread *thread, Class *from, Symbol descriptor) {
    if (*descriptor == '(') return method_type_new(thread, from, descriptor);
    return class_handle(thread, signature_resolve_type(thread, from, descriptor));
}

static Handle make_method_handle(Thread *thread, Pool from, uint32_t index) {
    MemberReference member;
    // The member is resolved before the classes in its descriptor (JVMS 5.4.3.5).
    if (!member_read_constant(thread, from, index, &member) || !check_member(thread, from.class, &member)) return NULL;
    Handle type = type_object(thread, from.class, member.descriptor);
    if (!type) return NULL;
    Handle name = string_literal(thread, member.name);
    Result handle =
        call_static(thread, NATIVES, "linkMethodHandleConstant",
                    "(" CLASS "I" CLASS "Ljava/lang/String;" OBJECT ")Ljava/lang/invoke/MethodHandle;",
                    class_handle(thread, from.class), (int)member.kind, class_handle(thread, member.named), name, type);
    return handle.handle;
}

// ---- Bootstrap methods (JVMS 5.4.3.6). ----

typedef struct {
    Handle caller, method, name, type, arguments;
} Bootstrap;

// The JDK takes null for no arguments, and an array for several. A single one stands for itself, unless it could be
// mistaken for one of those.
static Handle static_arguments(Thread *thread, Pool from, IndexList indices) {
    if (indices.count == 0) return NULL;
    Handle array =
        ARRAY_OF(thread, known_class.Object, indices.count, i, resolve_constant(thread, from, indices.items[i]));
    if (!array) return NULL;
    Handle first = array_get(thread, array, 0);
    return indices.count == 1 && first && !class_is_array(handle_class(first)) ? first : array;
}

static bool resolve_bootstrap(Thread *thread, Pool from, uint32_t index, Bootstrap *bootstrap) {
    const BootstrapMethod *specifier = &from.file->bootstrap_methods[from.file->constants[index].first];
    NameAndType name_and_type = constant_name_and_type(from.file, index);
    bootstrap->caller = class_handle(thread, from.class);
    bootstrap->method = resolve_constant(thread, from, specifier->method_handle);
    if (!bootstrap->method) return false;
    bootstrap->name = string_literal(thread, name_and_type.name);
    if (!bootstrap->name) return false;
    bootstrap->type = type_object(thread, from.class, name_and_type.descriptor);
    if (!bootstrap->type) return false;
    bootstrap->arguments = static_arguments(thread, from, specifier->arguments);
    return !thread_failed(thread);
}

// An Error passes as it is, and any other exception becomes the cause of a BootstrapMethodError.
static void wrap_bootstrap_failure(Thread *thread) {
    if (thread_failed(thread) && !exception_is(thread, "java/lang/Error"))
        throw_caused(thread, "java/lang/BootstrapMethodError", NULL);
}

static Handle make_dynamic_constant(Thread *thread, Pool from, uint32_t index) {
    Bootstrap call;
    if (!resolve_bootstrap(thread, from, index, &call)) return NULL;
    Result value =
        jdk->link_takes_pool_index
            ? call_static(thread, NATIVES, "linkDynamicConstant", "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT,
                          call.caller, (int)index, call.method, call.name, call.type, call.arguments)
            : call_static(thread, NATIVES, "linkDynamicConstant", "(" OBJECT OBJECT OBJECT OBJECT OBJECT ")" OBJECT,
                          call.caller, call.method, call.name, call.type, call.arguments);
    return value.handle;
}

Handle invoke_make_constant(Thread *thread, Pool from, uint32_t index) {
    ConstantTag tag = constant_tag(from.file, index);
    if (tag == CONSTANT_METHOD_TYPE) return method_type_new(thread, from.class, constant_text(from.file, index));
    if (tag == CONSTANT_METHOD_HANDLE) return make_method_handle(thread, from, index);
    Handle value = make_dynamic_constant(thread, from, index);
    wrap_bootstrap_failure(thread);
    return value;
}

// ---- Calls. ----

// The JDK returns the target as a MemberName, and leaves the appendix in an array of one element.
static bool take_linkage(Thread *thread, Result target, Handle appendix_box, Linkage *linkage) {
    if (thread_failed(thread)) return false;
    *linkage = (Linkage){member_name_target(target.handle), array_get(thread, appendix_box, 0)};
    return class_initialize(thread, linkage->target->owner);
}

static bool link_through_jdk(Thread *thread, Pool caller, uint32_t index, Linkage *linkage) {
    Bootstrap call;
    if (!resolve_bootstrap(thread, caller, index, &call)) return false;
    Handle box = array_new_of(thread, known_class.Object, 1);
    Result target = jdk->link_takes_pool_index
                        ? call_static(thread, NATIVES, "linkCallSite",
                                      "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME,
                                      call.caller, (int)index, call.method, call.name, call.type, call.arguments, box)
                        : call_static(thread, NATIVES, "linkCallSite",
                                      "(" OBJECT OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME, call.caller,
                                      call.method, call.name, call.type, call.arguments, box);
    return take_linkage(thread, target, box, linkage);
}

bool invoke_link_call_site(Thread *thread, Pool caller, uint32_t index, Linkage *linkage) {
    if (options.link_call_sites_in_vm && call_site_link_in_vm(thread, caller, index, linkage)) return true;
    if (!thread_failed(thread) && link_through_jdk(thread, caller, index, linkage)) return true;
    wrap_bootstrap_failure(thread);
    return false;
}

bool invoke_link_polymorphic(Thread *thread, Class *caller, const Method *declaration, Symbol descriptor,
                             Linkage *linkage) {
    Handle type = method_type_new(thread, caller, descriptor);
    Handle name = type ? string_literal(thread, declaration->name) : NULL;
    Handle box = name ? array_new_of(thread, known_class.Object, 1) : NULL;
    Result target = call_static(thread, NATIVES, "linkMethod",
                                "(" CLASS "I" CLASS "Ljava/lang/String;" OBJECT "[" OBJECT ")" MEMBER_NAME,
                                class_handle(thread, caller), (int)REF_INVOKE_VIRTUAL,
                                class_handle(thread, declaration->owner), name, type, box);
    return take_linkage(thread, target, box, linkage);
}
