// Lambdas and method references: what LambdaMetafactory does. For `x -> x + n` in class Host, the class is
//
//     final class Host$$Lambda implements Function {
//         private final int arg$1;
//         public Object apply(Object x) { return Host.lambda$main$0(arg$1, (Integer) x); }
//         private static Function get$Lambda(int n) { /* allocates an instance and stores n in it */ }
//     }
//
// and the call site calls get$Lambda. A site that captures nothing has one instance, made when it is linked.
#include "vm/classes/resolve.h"
#include "vm/invoke/call_site.h"
#include "vm/invoke/conversion.h"
#include "vm/invoke/member_name.h"
#include "vm/invoke/signature.h"
#include "vm/jdk/version.h"

// The static arguments that both bootstrap methods start with, and the flags that follow for altMetafactory.
enum { ERASED_TYPE_ARGUMENT, TARGET_ARGUMENT, INSTANTIATED_TYPE_ARGUMENT, COMMON_ARGUMENTS };
enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };

// A site with more interfaces or bridges than this is left to the JDK.
enum { MAX_INTERFACES = 16, MAX_METHODS = 16 };

typedef struct {
    const CallSite *site;
    Signature factory;      // From the captured values to the interface.
    Signature instantiated; // The interface's method, with its type variables filled in.
    Signature target;       // With the receiver as a parameter, and a constructor's class as the result.
    MemberReference reference;
    Method *method;
    bool serializable;
    int interface_count, method_count;
    Class *interfaces[MAX_INTERFACES];
    Symbol descriptors[MAX_METHODS]; // Of the interface's method, then of its bridges.
} Lambda;

// ---- Reading and checking the call site. ----

static bool has_receiver(ReferenceKind kind) { return kind != REF_INVOKE_STATIC && kind != REF_NEW_INVOKE_SPECIAL; }

// Whether another class of the caller's nest can make the same call with an instruction.
static bool nestmate_can_call(const Lambda *lambda) {
    const Method *method = lambda->method;
    const Class *caller = lambda->site->caller;
    if (method->flags & ACC_PROTECTED && !class_same_package(caller, method->owner)) return false;
    return lambda->reference.kind != REF_INVOKE_SPECIAL || (method->flags & ACC_PRIVATE && method->owner == caller);
}

static bool read_target(Thread *thread, Lambda *lambda) {
    Class *caller = lambda->site->caller;
    MemberReference *reference = &lambda->reference;
    uint32_t index = call_site_argument(lambda->site, TARGET_ARGUMENT, CONSTANT_METHOD_HANDLE);
    if (!index || !member_read_constant(thread, lambda->site->pool, index, reference)) return false;
    if (reference->kind <= REF_PUT_STATIC || class_is_array(reference->named)) return false;
    if (polymorphic_declaration(reference->named, reference->name)) return false;

    // The method is resolved before the classes in its descriptor (JVMS 5.4.3.5).
    lambda->method = member_resolve_method(thread, caller, reference);
    if (!lambda->method || !nestmate_can_call(lambda)) return false;
    Signature *target = &lambda->target;
    if (!signature_resolve(thread, caller, reference->descriptor, target)) return false;

    if (reference->kind == REF_NEW_INVOKE_SPECIAL) target->result = reference->named;
    if (has_receiver(reference->kind)) {
        for (int i = target->count++; i > 0; i--) target->parameters[i] = target->parameters[i - 1];
        target->parameters[0] = reference->kind == REF_INVOKE_SPECIAL ? caller : reference->named;
    }
    return true;
}

static bool add_interface(Lambda *lambda, Class *interface) {
    if (!interface || !class_is_interface(interface) || lambda->interface_count == MAX_INTERFACES) return false;
    for (int i = 0; i < lambda->interface_count; i++) {
        if (lambda->interfaces[i] == interface) return true;
    }
    lambda->interfaces[lambda->interface_count++] = interface;
    return true;
}

static bool add_method(Lambda *lambda, Symbol descriptor) {
    if (!descriptor || lambda->method_count == MAX_METHODS) return false;
    for (int i = 0; i < lambda->method_count; i++) {
        if (lambda->descriptors[i] == descriptor) return false;
    }
    lambda->descriptors[lambda->method_count++] = descriptor;
    return true;
}

static bool read_common_arguments(Thread *thread, Lambda *lambda) {
    const CallSite *site = lambda->site;
    Symbol instantiated = call_site_text(site, INSTANTIATED_TYPE_ARGUMENT, CONSTANT_METHOD_TYPE);
    return instantiated && !strpbrk(site->name, "<>") &&
           add_method(lambda, call_site_text(site, ERASED_TYPE_ARGUMENT, CONSTANT_METHOD_TYPE)) &&
           signature_resolve(thread, site->caller, site->descriptor, &lambda->factory) &&
           add_interface(lambda, lambda->factory.result) && read_target(thread, lambda) &&
           signature_resolve(thread, site->caller, instantiated, &lambda->instantiated);
}

// The flags are followed by a counted list of marker interfaces, and one of bridges, if they say so.
static bool read_options(Thread *thread, Lambda *lambda) {
    const CallSite *site = lambda->site;
    int position = COMMON_ARGUMENTS;
    int32_t flags, markers = 0, bridges = 0;
    if (!call_site_int(site, position++, &flags)) return false;
    lambda->serializable = flags & FLAG_SERIALIZABLE;

    if (flags & FLAG_MARKERS && !call_site_int(site, position++, &markers)) return false;
    for (int32_t i = 0; i < markers; i++) {
        uint32_t index = call_site_argument(site, position++, CONSTANT_CLASS);
        if (!index || !add_interface(lambda, resolve_class(thread, site->pool, index))) return false;
    }
    if (flags & FLAG_BRIDGES && !call_site_int(site, position++, &bridges)) return false;
    for (int32_t i = 0; i < bridges; i++) {
        if (!add_method(lambda, call_site_text(site, position++, CONSTANT_METHOD_TYPE))) return false;
    }
    return markers >= 0 && bridges >= 0 && position == site->arguments.count;
}

static bool inherits_serializable(const Lambda *lambda) {
    for (int i = 0; i < lambda->interface_count; i++) {
        if (class_is_subtype(lambda->interfaces[i], known_class.Serializable)) return true;
    }
    return false;
}

static bool is_void(const Class *class) { return class->type == 'V'; }

static bool is_assignable(Class *from, Class *to) {
    return from == to || (!class_is_primitive(from) && !class_is_primitive(to) && class_is_subtype(from, to));
}

static bool result_fits(Thread *thread, Class *result, Class *expected) {
    return is_void(expected) || (!is_void(result) && conversion_is_possible(thread, result, expected));
}

// The captured values, and then the method's arguments, must make up the target's parameters.
static bool target_fits(Thread *thread, const Lambda *lambda) {
    int captured = lambda->factory.count;
    if (lambda->target.count != captured + lambda->instantiated.count) return false;
    for (int i = 0; i < lambda->target.count; i++) {
        Class *given = i < captured ? lambda->factory.parameters[i] : lambda->instantiated.parameters[i - captured];
        Class *expected = lambda->target.parameters[i];
        bool fits = i == 0 && has_receiver(lambda->reference.kind) ? is_assignable(given, expected)
                    : i < captured                                 ? given == expected
                                                                   : conversion_is_safe(thread, given, expected);
        if (!fits) return false;
    }
    return result_fits(thread, lambda->target.result, lambda->instantiated.result);
}

// The instantiated type must be a special case of the erased one.
static bool method_fits(Thread *thread, const Lambda *lambda, const Signature *erased) {
    const Signature *instantiated = &lambda->instantiated;
    if (erased->count != instantiated->count) return false;
    for (int i = 0; i < erased->count; i++) {
        if (!is_assignable(instantiated->parameters[i], erased->parameters[i])) return false;
    }
    if (is_void(instantiated->result) || is_void(erased->result)) return instantiated->result == erased->result;
    return conversion_is_safe(thread, instantiated->result, erased->result) &&
           result_fits(thread, lambda->target.result, erased->result);
}

// ---- Writing the class. ----

typedef struct {
    Symbol name, descriptor;
} CaptureField;

static CaptureField capture_field(const Lambda *lambda, int number) {
    const char *at = lambda->factory.descriptor + 1;
    for (int i = 0; i < number; i++) at = descriptor_skip(at);
    AUTO_FREE char *name = text_format("arg$%d", number + 1);
    return (CaptureField){symbol_of(name), symbol_intern(at, (size_t)(descriptor_skip(at) - at))};
}

static void emit_captured_value(ClassWriter *writer, const Lambda *lambda, int number) {
    CaptureField field = capture_field(lambda, number);
    emit_load(writer, 'L', 0);
    emit_field(writer, OP_GETFIELD, writer->name, field.name, field.descriptor);
}

// A nestmate reaches a private method with the instructions that otherwise dispatch.
static void emit_target_call(ClassWriter *writer, const Lambda *lambda) {
    const MemberReference *target = &lambda->reference;
    const Class *class = target->kind == REF_INVOKE_SPECIAL ? lambda->method->owner : target->named;
    if (class_is_interface(class)) {
        Opcode opcode = has_receiver(target->kind) ? OP_INVOKEINTERFACE : OP_INVOKESTATIC;
        emit_interface_call(writer, opcode, class->name, target->name, target->descriptor);
    } else {
        Opcode opcode = has_receiver(target->kind)          ? OP_INVOKEVIRTUAL
                        : target->kind == REF_INVOKE_STATIC ? OP_INVOKESTATIC
                                                            : OP_INVOKESPECIAL;
        emit_call(writer, opcode, class->name, target->name, target->descriptor);
    }
}

static void write_forwarder(ClassWriter *writer, const Lambda *lambda, const Signature *erased) {
    if (lambda->reference.kind == REF_NEW_INVOKE_SPECIAL) {
        emit_with_class(writer, OP_NEW, lambda->reference.named->name);
        emit(writer, OP_DUP);
    }
    for (int i = 0; i < lambda->factory.count; i++) emit_captured_value(writer, lambda, i);
    unsigned slot = 1;
    for (int i = 0; i < erased->count; i++) {
        Class *instantiated = lambda->instantiated.parameters[i];
        emit_load(writer, instantiated->type, slot);
        emit_conversion(writer, erased->parameters[i], instantiated);
        emit_conversion(writer, instantiated, lambda->target.parameters[lambda->factory.count + i]);
        slot += type_slots(instantiated->type);
    }
    emit_target_call(writer, lambda);
    if (!is_void(erased->result)) emit_conversion(writer, lambda->target.result, erased->result);
    emit_return(writer, erased->result->type);
    writer_add_method(writer, ACC_PUBLIC, lambda->site->name, erased->descriptor);
}

// Serialization stores a SerializedLambda instead of the object: all that the caller needs to make it again.
static void write_replacer(ClassWriter *writer, const Lambda *lambda) {
    const Class *holder = member_holder(&lambda->reference, lambda->method);
    ReferenceKind kind = lambda->reference.kind;
    if (kind == REF_INVOKE_INTERFACE && !class_is_interface(holder)) kind = REF_INVOKE_VIRTUAL;

    emit_with_class(writer, OP_NEW, "java/lang/invoke/SerializedLambda");
    emit(writer, OP_DUP);
    emit_with_class(writer, OP_LDC_W, lambda->site->caller->name);
    emit_string(writer, lambda->factory.result->name);
    emit_string(writer, lambda->site->name);
    emit_string(writer, lambda->descriptors[0]);
    emit_int(writer, (int32_t)kind);
    emit_string(writer, holder->name);
    emit_string(writer, lambda->method->name);
    emit_string(writer, lambda->method->descriptor);
    emit_string(writer, lambda->instantiated.descriptor);
    emit_int(writer, lambda->factory.count);
    emit_with_class(writer, OP_ANEWARRAY, "java/lang/Object");
    for (int i = 0; i < lambda->factory.count; i++) {
        emit(writer, OP_DUP);
        emit_int(writer, i);
        emit_captured_value(writer, lambda, i);
        emit_conversion(writer, lambda->factory.parameters[i], known_class.Object);
        emit(writer, OP_AASTORE);
    }
    emit_call(writer, OP_INVOKESPECIAL, "java/lang/invoke/SerializedLambda", "<init>",
              "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
              "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V");
    emit_return(writer, 'L');
    writer_add_method(writer, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()Ljava/lang/Object;");
}

// Object's constructor does nothing, and the class is not verified, so the factory can do without calling one.
static void write_fields_and_factory(ClassWriter *writer, const Lambda *lambda) {
    emit_with_class(writer, OP_NEW, writer->name);
    unsigned slot = 0;
    for (int i = 0; i < lambda->factory.count; i++) {
        CaptureField field = capture_field(lambda, i);
        writer_add_field(writer, ACC_PRIVATE | ACC_FINAL, field.name, field.descriptor);
        emit(writer, OP_DUP);
        emit_load(writer, descriptor_type(field.descriptor), slot);
        emit_field(writer, OP_PUTFIELD, writer->name, field.name, field.descriptor);
        slot += type_slots(*field.descriptor);
    }
    emit_return(writer, 'L');
    writer_add_method(writer, GENERATED_METHOD_FLAGS, "get$Lambda", lambda->factory.descriptor);
}

static char *lambda_class_name(const Class *caller) {
    static unsigned count;
    if (!jdk->lambda_names_are_counted) return text_format("%s$$Lambda", caller->name);
    return text_format("%s$$Lambda$%u", caller->name, __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
}

static bool link_lambda(Thread *thread, const Lambda *lambda, Linkage *linkage) {
    // A lambda that is Serializable without asking for it must refuse to be written, which the JDK's class does.
    if (!target_fits(thread, lambda) || (inherits_serializable(lambda) && !lambda->serializable)) return false;

    Class *caller = lambda->site->caller;
    AUTO_FREE char *name = lambda_class_name(caller);
    CLASS_WRITER(writer, name, GENERATED_CLASS_FLAGS);
    for (int i = 0; i < lambda->interface_count; i++) writer_add_interface(&writer, lambda->interfaces[i]->name);
    for (int i = 0; i < lambda->method_count; i++) {
        Signature erased;
        if (!signature_resolve(thread, caller, lambda->descriptors[i], &erased)) return false;
        if (!method_fits(thread, lambda, &erased)) return false;
        write_forwarder(&writer, lambda, &erased);
    }
    if (lambda->serializable) {
        if (!inherits_serializable(lambda)) writer_add_interface(&writer, known_class.Serializable->name);
        write_replacer(&writer, lambda);
    }
    if (lambda->factory.count > 0) write_fields_and_factory(&writer, lambda);

    Class *class = call_site_define(thread, caller, caller, &writer);
    if (!class || lambda->factory.count > 0) return call_site_link_to(class, linkage);
    *linkage = (Linkage){.appendix = object_new(thread, class)};
    return linkage->appendix != NULL;
}

bool lambda_link(Thread *thread, const CallSite *site, Linkage *linkage) {
    Lambda lambda = {.site = site};
    return site->arguments.count == COMMON_ARGUMENTS && read_common_arguments(thread, &lambda) &&
           link_lambda(thread, &lambda, linkage);
}

bool lambda_link_with_options(Thread *thread, const CallSite *site, Linkage *linkage) {
    Lambda lambda = {.site = site};
    return read_common_arguments(thread, &lambda) && read_options(thread, &lambda) &&
           link_lambda(thread, &lambda, linkage);
}
