// The JDK builds a method handle from the reference kind in a MemberName's flags. So the VM reports the cheapest kind
// that does the job: a virtual call of a method that nothing can override comes back as a special one.
#include "vm/invoke/member_name.h"

#include "vm/classes/access_control.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolve.h"
#include "vm/invoke/signature.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

static ReferenceKind kind_of_method(const Method *method, bool dispatch) {
    if (method_is_static(method)) return REF_INVOKE_STATIC;
    bool is_final = method->flags & (ACC_PRIVATE | ACC_FINAL) || method->owner->flags & ACC_FINAL;
    if (!dispatch || is_final || method_is_constructor(method)) return REF_INVOKE_SPECIAL;
    return class_is_interface(method->owner) ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
}

static int32_t flags_of_method(const Method *method, ReferenceKind kind) {
    int32_t flags = method->flags | (int32_t)kind << MEMBER_KIND_SHIFT;
    flags |= method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD;
    return method->caller_sensitive ? flags | MEMBER_CALLER_SENSITIVE : flags;
}

int32_t member_flags_of_method(const Method *method, bool dispatch) {
    return flags_of_method(method, kind_of_method(method, dispatch));
}

Handle resolved_method_name_new(Thread *thread, Method *method) {
    Handle name = object_new_named(thread, "java/lang/invoke/ResolvedMethodName");
    if (!name) return NULL;
    FIELD_AT(Method *, handle_get(name), known_field.ResolvedMethodName_vmTarget) = method;
    object_store(handle_get(name), known_field.ResolvedMethodName_vmholder, class_mirror(method->owner));
    return name;
}

static void set_target(Thread *thread, Handle member_name, Class *holder, int32_t flags, void *target) {
    field_set_ref(member_name, "clazz", class_handle(thread, holder));
    field_set_int(member_name, "flags", flags);
    FIELD_AT(void *, handle_get(member_name), known_field.MemberName_vmTarget) = target;
}

bool member_name_set_method(Thread *thread, Handle member_name, Method *method, bool dispatch) {
    if (!class_link(thread, method->owner)) return false;
    set_target(thread, member_name, method->owner, member_flags_of_method(method, dispatch), method);
    return true;
}

void member_name_set_field(Thread *thread, Handle member_name, Field *field, bool is_setter) {
    ReferenceKind getter = field->flags & ACC_STATIC ? REF_GET_STATIC : REF_GET_FIELD;
    ReferenceKind setter = field->flags & ACC_STATIC ? REF_PUT_STATIC : REF_PUT_FIELD;
    int32_t flags = field->flags | MEMBER_IS_FIELD;
    flags |= (int32_t)(is_setter ? setter : getter) << MEMBER_KIND_SHIFT;
    set_target(thread, member_name, field->owner, flags, field);
}

// ---- Resolution. ----

bool member_read_constant(Thread *thread, Pool from, uint32_t index, MemberReference *reference) {
    const ClassFile *file = from.file;
    uint32_t member = file->constants[index].second;
    NameAndType name_and_type = constant_name_and_type(file, member);
    Class *named = resolve_class(thread, from, file->constants[member].first);
    if (!named) return false;
    *reference = (MemberReference){file->constants[index].first, named, name_and_type.name, name_and_type.descriptor};

    ConstantTag tag = constant_tag(file, member);
    if (tag == CONSTANT_FIELDREF || (tag == CONSTANT_INTERFACE_METHODREF) == class_is_interface(named)) return true;
    AUTO_FREE char *method = descriptor_method_to_java(NULL, reference->name, reference->descriptor);
    const char *for_class = "CONSTANT_MethodRef", *for_interface = "CONSTANT_InterfaceMethodRef";
    return throw_new(
        thread, "java/lang/IncompatibleClassChangeError",
        "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u is %s and should be %s",
        named->name, method, index, class_is_interface(named) ? for_class : for_interface,
        class_is_interface(named) ? for_interface : for_class);
}

Class *member_holder(const MemberReference *reference, const Method *method) {
    return reference->kind == REF_INVOKE_VIRTUAL && class_is_interface(method->owner) ? reference->named
                                                                                      : method->owner;
}

static Method *refuse_method(Thread *thread, const char *error, const char *complaint, const MemberReference *reference,
                             const Class *class) {
    AUTO_FREE char *method = descriptor_method_to_java(class->name, reference->name, reference->descriptor);
    return throw_new(thread, error, "%s'%s'", complaint, method);
}

Method *member_resolve_method(Thread *thread, Class *caller, const MemberReference *reference) {
    ReferenceKind kind = reference->kind;
    Class *named = class_is_array(reference->named) ? known_class.Object : reference->named;
    if (!class_link(thread, named)) return NULL;
    bool as_interface = kind == REF_INVOKE_INTERFACE || (kind != REF_INVOKE_VIRTUAL && class_is_interface(named));
    Method *method = resolve_method_in(thread, caller, named, reference->name, reference->descriptor, as_interface);
    if (!method) return NULL;

    if (method_is_static(method) != (kind == REF_INVOKE_STATIC)) {
        const char *complaint = kind == REF_INVOKE_STATIC    ? "Expected static method "
                                : kind == REF_INVOKE_VIRTUAL ? "Expecting non-static method "
                                                             : "Expected instance not static method ";
        return refuse_method(thread, "java/lang/IncompatibleClassChangeError", complaint, reference, named);
    }
    if (method_is_constructor(method) && method->owner != named)
        return refuse_method(thread, "java/lang/NoSuchMethodError", "", reference, named);
    return kind == REF_INVOKE_SPECIAL ? resolve_special(thread, caller, named, method) : method;
}

// Of the signature polymorphic methods only the linkers have code. The JDK makes its own handles for the others.
static Method *resolve_linker(Thread *thread, const Method *declaration, Symbol descriptor) {
    Method *linker = polymorphic_linker(declaration, descriptor);
    if (linker) return linker;
    return throw_new(thread, "java/lang/NoSuchMethodError", "method resolution failed");
}

static bool resolve_as_method(Thread *thread, Handle member_name, const MemberReference *reference, Class *caller,
                              bool is_public_lookup) {
    const Method *declaration = polymorphic_declaration(reference->named, reference->name);
    Method *method = declaration ? resolve_linker(thread, declaration, reference->descriptor)
                                 : member_resolve_method(thread, is_public_lookup ? NULL : caller, reference);
    if (!method) return false;
    if (caller && is_public_lookup && !access_check_method(thread, caller, reference->named, method)) return false;

    Class *holder = member_holder(reference, method);
    ReferenceKind kind = kind_of_method(method, reference->kind != REF_INVOKE_SPECIAL);
    if (holder != method->owner) kind = REF_INVOKE_VIRTUAL;
    set_target(thread, member_name, holder, flags_of_method(method, kind), method);
    return true;
}

static bool resolve_as_field(Thread *thread, Handle member_name, const MemberReference *reference) {
    if (!class_link(thread, reference->named)) return false;
    Field *field = resolve_field_in(thread, NULL, reference->named, reference->name, reference->descriptor);
    if (field) member_name_set_field(thread, member_name, field, reference->kind >= REF_PUT_FIELD);
    return field != NULL;
}

bool member_name_resolve(Thread *thread, Handle member_name, Class *caller, bool is_public_lookup) {
    int32_t flags = (int32_t)field_get_int(member_name, "flags");
    bool is_field = flags & MEMBER_IS_FIELD;
    if (member_name_target(member_name)) return true;

    Class *named = class_of_mirror(field_get_ref(thread, member_name, "clazz"));
    Handle name = field_get_ref(thread, member_name, "name");
    Handle type = field_get_ref(thread, member_name, "type");
    if (!named || !name || !type) return throw_new(thread, "java/lang/IllegalArgumentException", "nothing to resolve");
    MemberReference reference = {
        .kind = member_flags_kind(flags),
        .named = class_is_array(named) ? known_class.Object : named,
        .name = string_to_symbol(name),
        .descriptor = descriptor_of_type_object(thread, type),
    };
    if (class_is_primitive(named) || reference.name == SYMBOL("<clinit>"))
        return throw_new(thread, is_field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError",
                         "%s resolution failed", is_field ? "field" : "method");
    return is_field ? resolve_as_field(thread, member_name, &reference)
                    : resolve_as_method(thread, member_name, &reference, caller, is_public_lookup);
}

// ---- Expansion. ----

static bool fill_text(Thread *thread, Handle member_name, const char *field, Symbol text) {
    if (field_get_ref(thread, member_name, field)) return true;
    Handle string = string_literal(thread, text);
    if (string) field_set_ref(member_name, field, string);
    return string != NULL;
}

// The type is given as a descriptor, which the JDK parses when it needs the classes.
static bool fill_blanks(Thread *thread, Handle member_name, Class *owner, Symbol name, Symbol descriptor) {
    if (!field_get_ref(thread, member_name, "clazz")) field_set_ref(member_name, "clazz", class_handle(thread, owner));
    return fill_text(thread, member_name, "name", name) && fill_text(thread, member_name, "type", descriptor);
}

bool member_name_expand(Thread *thread, Handle member_name) {
    if (!member_name_target(member_name)) return throw_new(thread, "java/lang/InternalError", "nothing to expand");
    if (field_get_int(member_name, "flags") & MEMBER_IS_FIELD) {
        const Field *field = member_name_target(member_name);
        return fill_blanks(thread, member_name, field->owner, field_name(field), field_info(field).descriptor);
    }
    const Method *method = member_name_target(member_name);
    return fill_blanks(thread, member_name, method->owner, method->name, method->descriptor);
}
