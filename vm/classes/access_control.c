#include "vm/classes/access_control.h"

#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/classes/resolve.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/objects/strings.h"

#define ILLEGAL_ACCESS "java/lang/IllegalAccessError"

// ---- Messages. ----

static char *describe_origin(Thread *thread, Class *class) {
    const char *module = module_name(class->module);
    AUTO_FREE char *loader = loader_describe(thread, class->loader);
    return text_format("%s%s of loader %s", module ? "module " : "unnamed module", module ? module : "", loader);
}

char *classes_describe_origins(Thread *thread, Class *first, Class *second) {
    AUTO_FREE char *first_origin = describe_origin(thread, first);
    AUTO_FREE char *second_origin = describe_origin(thread, second);
    const char *first_name = class_java_name(first), *second_name = class_java_name(second);
    if (first == second) return text_format("%s is in %s", first_name, first_origin);
    if (first->module == second->module)
        return text_format("%s and %s are in %s", first_name, second_name, first_origin);
    return text_format("%s is in %s; %s is in %s", first_name, first_origin, second_name, second_origin);
}

static char *describe_module(Thread *thread, const Class *class) {
    const char *name = module_name(class->module);
    if (name) return text_format("module %s", name);
    Object *object = module_object(class->module);
    return text_format("unnamed module @0x%08x", object ? object_identity_hash(thread, object) : 0);
}

static char *describe_module_problem(Thread *thread, const Class *from, const Class *target, bool reads) {
    AUTO_FREE char *from_module = describe_module(thread, from);
    AUTO_FREE char *target_module = describe_module(thread, target);
    AUTO_FREE char *package = name_with_dots(target->package);
    AUTO_FREE char *reason = reads ? text_format("%s does not export %s to %s", target_module, package, from_module)
                                   : text_format("%s does not read %s", from_module, target_module);
    return text_format("class %s (in %s) cannot access class %s (in %s) because %s", class_java_name(from), from_module,
                       class_java_name(target), target_module, reason);
}

// ---- Classes. ----

char *access_class_problem(Thread *thread, Class *from, Class *target) {
    while (class_is_array(target)) target = target->component;
    if (from->is_trusted || class_is_primitive(target) || class_same_package(from, target)) return NULL;
    if (!(target->flags & ACC_PUBLIC)) {
        AUTO_FREE char *origins = classes_describe_origins(thread, target, from);
        return text_format("failed to access class %s from class %s (%s)", class_java_name(target),
                           class_java_name(from), origins);
    }
    if (from->module == target->module) return NULL;
    bool reads = module_reads(from->module, target->module);
    if (reads && module_exports(target->module, target->package, from->module)) return NULL;
    return describe_module_problem(thread, from, target, reads);
}

bool access_check_class(Thread *thread, Class *from, Class *target) {
    AUTO_FREE char *problem = access_class_problem(thread, from, target);
    if (problem) throw_new(thread, ILLEGAL_ACCESS, "%s", problem);
    return !problem;
}

// ---- Nests. ----

static bool lists_nest_member(const Class *host, const Class *member) {
    if (!host->file) return false;
    IndexList members = host->file->nest_members;
    for (uint16_t i = 0; i < members.count; i++) {
        if (constant_text(host->file, members.items[i]) == member->name) return true;
    }
    return false;
}

// Takes the pending exception. The result is to be freed.
static char *describe_missing_host(Thread *thread, const Class *class) {
    HANDLE_SCOPE(thread);
    Handle failure = exception_take(thread);
    AUTO_FREE char *message = string_to_text(field_get_ref(thread, failure, "detailMessage"));
    AUTO_FREE char *host = name_with_dots(constant_text(class->file, class->file->nest_host));
    return text_format("Nest host resolution of %s with host %s failed: %s%s%s", class_java_name(class), host,
                       class_java_name(handle_class(failure)), message ? ": " : "", message ? message : "");
}

// Why the host does not accept the class, to be freed; or NULL if it does.
static char *describe_refusal(Thread *thread, const Class *host, const Class *class) {
    const char *reason = !class_same_package(host, class)  ? "types are in different packages"
                         : !lists_nest_member(host, class) ? "current type is not listed as a nest member"
                                                           : NULL;
    if (!reason) return NULL;
    AUTO_FREE char *loader = loader_describe(thread, class->loader);
    AUTO_FREE char *host_loader = loader_describe(thread, host->loader);
    return text_format("Type %s (loader: %s) is not a nest member of %s (loader: %s): %s", class_java_name(class),
                       loader, class_java_name(host), host_loader, reason);
}

Class *class_nest_host(Thread *thread, Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host) return host;
    host = class;
    if (class->file && class->file->nest_host) {
        Class *claimed = resolve_class(thread, class_pool(class), class->file->nest_host);
        if (exception_is(thread, "java/lang/VirtualMachineError")) return NULL;
        AUTO_FREE char *problem =
            claimed ? describe_refusal(thread, claimed, class) : describe_missing_host(thread, class);
        if (problem)
            STORE_RELEASE(&class->nest_problem, arena_copy(&class->arena, problem, strlen(problem) + 1));
        else
            host = claimed;
    }
    STORE_RELEASE(&class->nest_host, host);
    return host;
}

// The real reason why a private member is out of reach may be that a class could not join its nest. To be freed.
static char *describe_nest_problems(const Class *from, const Class *owner) {
    const char *first = LOAD_ACQUIRE(&from->nest_problem), *second = LOAD_ACQUIRE(&owner->nest_problem);
    if (first && second) return text_format(", (%s, %s)", first, second);
    return first || second ? text_format(", (%s)", first ? first : second) : NULL;
}

// ---- Members. ----

static bool may_use_member(Thread *thread, Class *from, Class *named, Class *owner, uint16_t flags) {
    if (flags & ACC_PUBLIC || from == owner || from->is_trusted) return true;
    if (flags & ACC_PRIVATE) {
        Class *host = class_nest_host(thread, from);
        return host && host == class_nest_host(thread, owner);
    }
    if (class_same_package(from, owner)) return true;
    if (!(flags & ACC_PROTECTED) || !class_is_subtype(from, owner)) return false;
    return flags & ACC_STATIC || class_is_subtype(from, named) || class_is_subtype(named, from);
}

static void throw_inaccessible(Thread *thread, Class *from, Class *owner, uint16_t flags, const char *member) {
    if (thread_failed(thread)) return;
    AUTO_FREE char *origins = classes_describe_origins(thread, from, owner);
    AUTO_FREE char *nests = flags & ACC_PRIVATE ? describe_nest_problems(from, owner) : NULL;
    throw_new(thread, ILLEGAL_ACCESS, "class %s tried to access %s%s%s (%s)%s", class_java_name(from),
              flags & ACC_PROTECTED ? "protected " : "", flags & ACC_PRIVATE ? "private " : "", member, origins,
              nests ? nests : "");
}

bool access_check_field(Thread *thread, Class *from, Class *named, const Field *field) {
    if (may_use_member(thread, from, named, field->owner, field->flags)) return true;
    AUTO_FREE char *member = text_format("field %s.%s", class_java_name(field->owner), field_name(field));
    throw_inaccessible(thread, from, field->owner, field->flags, member);
    return false;
}

bool access_check_method(Thread *thread, Class *from, Class *named, const Method *method) {
    // An array's clone is public, though it is found as Object's protected one.
    if (class_is_array(named) && method->name == SYMBOL("clone")) return true;
    if (may_use_member(thread, from, named, method->owner, method->flags)) return true;
    AUTO_FREE char *description = method_describe(method);
    AUTO_FREE char *member = text_format("method '%s'", description);
    throw_inaccessible(thread, from, method->owner, method->flags, member);
    return false;
}
