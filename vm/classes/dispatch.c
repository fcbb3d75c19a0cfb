#include "vm/classes/dispatch.h"

#include "vm/classes/construction.h"
#include "vm/objects/exceptions.h"

static InterfaceTable empty_interface_table = {.entries = {{0}}};

// ---- Selectors. ----

// A program may load and unload interfaces for ever, so the selectors of dead ones are used again. That is safe because
// the tables and instructions that hold a selector belong to classes that keep its interface alive.
static int32_t last_selector = NO_DISPATCH;
static VECTOR(int32_t) free_selectors;

struct Alias {
    const Method *method;
    int32_t selector;
    Alias *next;
};

// The caller holds classes_lock.
static int32_t new_selector(void) {
    assert(lock_is_held(&classes_lock));
    if (free_selectors.count > 0) return free_selectors.items[--free_selectors.count];
    if (last_selector == -SELECTOR_LIMIT) fail("the loaded interfaces have more than %d methods", SELECTOR_LIMIT);
    return --last_selector;
}

void class_release_selectors(const Class *class) {
    if (!class_is_interface(class)) return;
    pthread_mutex_lock(&classes_lock);
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->dispatch_index != NO_DISPATCH) VECTOR_PUSH(&free_selectors, method->dispatch_index);
    }
    for (const Alias *alias = class->aliases; alias; alias = alias->next) VECTOR_PUSH(&free_selectors, alias->selector);
    pthread_mutex_unlock(&classes_lock);
}

static bool is_overridable(const Method *method) {
    return !(method->flags & (ACC_STATIC | ACC_PRIVATE)) && method->name[0] != '<';
}

// ---- Vtables. ----

void class_inherit_vtable(Class *class) {
    class->interface_table = &empty_interface_table;
    class->vtable = class->super ? class->super->vtable : NULL;
    class->vtable_length = class->super ? class->super->vtable_length : 0;
}

static bool is_visible_to(const Method *inherited, const Class *class) {
    return inherited->flags & (ACC_PUBLIC | ACC_PROTECTED) || class_same_package(inherited->owner, class);
}

// JVMS 5.4.5. A package-private method is overridden from its own package, even past a class of another one.
static bool overrides_entry(const Class *class, uint32_t index) {
    for (const Class *super = class->super; super && index < super->vtable_length; super = super->super) {
        if (is_visible_to(super->vtable[index], class)) return true;
    }
    return false;
}

// Puts a method in place of all that it overrides.
static bool override(Thread *thread, Class *class, Method **vtable, Method *method) {
    for (uint32_t i = 0; class->super && i < class->super->vtable_length; i++) {
        const Method *inherited = class->super->vtable[i];
        if (inherited->name != method->name || inherited->descriptor != method->descriptor) continue;
        if (!overrides_entry(class, i)) continue;
        if (inherited->flags & ACC_FINAL && is_visible_to(inherited, class))
            return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                             "class %s overrides final method %s.%s%s", class_java_name(class),
                             class_java_name(inherited->owner), method->name, method->descriptor);
        vtable[i] = method;
        method->dispatch_index = (int32_t)i;
    }
    return true;
}

bool class_build_vtable(Thread *thread, Class *class) {
    class_inherit_vtable(class);
    Method *end = class->methods + class->method_count;
    if (class_is_interface(class)) {
        pthread_mutex_lock(&classes_lock);
        for (Method *method = class->methods; method < end; method++) {
            if (is_overridable(method)) method->dispatch_index = new_selector();
        }
        pthread_mutex_unlock(&classes_lock);
        return true;
    }
    uint32_t length = class->vtable_length;
    AUTO_FREE Method **vtable = allocate_zeroed(length + class->method_count, sizeof(Method *));
    for (uint32_t i = 0; i < length; i++) vtable[i] = class->vtable[i];
    for (Method *method = class->methods; method < end; method++) {
        if (!is_overridable(method)) continue;
        if (!override(thread, class, vtable, method)) return false;
        // A final method needs no dispatch, but its entry shows a subclass that it may not be overridden.
        if (method->dispatch_index == NO_DISPATCH && !(class->flags & ACC_FINAL)) {
            method->dispatch_index = (int32_t)length;
            vtable[length++] = method;
        }
        if ((method->flags | class->flags) & ACC_FINAL) method->dispatch_index = NO_DISPATCH;
    }
    class->vtable = arena_copy(&class->arena, vtable, length * sizeof(Method *));
    class->vtable_length = length;
    return true;
}

// ---- Searching interfaces. ----

static Method *inheritable_method(const Class *class, Symbol name, Symbol descriptor) {
    Method *method = class_declared_method(class, name, descriptor);
    return method && is_overridable(method) ? method : NULL;
}

static bool is_maximally_specific(const Class *class, const Method *method) {
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        Class *other = class->all_interfaces[i];
        if (other != method->owner && class_is_subtype(other, method->owner) &&
            inheritable_method(other, method->name, method->descriptor))
            return false;
    }
    return true;
}

Method *class_find_interface_method(const Class *class, Symbol name, Symbol descriptor, Method **rival) {
    Method *found = NULL;
    *rival = NULL;
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        Method *method = inheritable_method(class->all_interfaces[i], name, descriptor);
        if (!method || !is_maximally_specific(class, method)) continue;
        if (!found || found->flags & ACC_ABSTRACT)
            found = method;
        else if (!(method->flags & ACC_ABSTRACT))
            *rival = method;
    }
    return found;
}

Method *class_find_method(const Class *class, Symbol name, Symbol descriptor) {
    bool is_interface = class_is_interface(class);
    for (const Class *owner = class; owner; owner = owner->super) {
        Method *method = class_declared_method(owner, name, descriptor);
        // An interface has only the public instance methods of Object.
        bool hidden =
            method && owner != class && is_interface && (method->flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC;
        if (method && !hidden) return method;
    }
    Method *rival;
    return class_find_interface_method(class, name, descriptor, &rival);
}

// JVMS 5.4.6, for a method of one of the class's interfaces. Where defaults conflict, *rival is a second one.
static Method *find_implementation(const Class *class, const Method *method, Method **rival) {
    *rival = NULL;
    for (const Class *owner = class; owner; owner = owner->super) {
        Method *found = inheritable_method(owner, method->name, method->descriptor);
        if (found) return found;
    }
    return class_find_interface_method(class, method->name, method->descriptor, rival);
}

// ---- Loader constraints. ----

static bool constrain_implementations(Thread *thread, const Class *class, const Class *interface) {
    for (const Method *method = interface->methods; method < interface->methods + interface->method_count; method++) {
        if (!is_overridable(method) || !constraints_apply_to(method->descriptor)) continue;
        Method *rival, *selected = find_implementation(class, method, &rival);
        if (rival || selected->flags & ACC_ABSTRACT) continue; // Calling it throws.
        if (!constraints_impose(thread, selected->owner, interface, method->name, method->descriptor)) return false;
    }
    return true;
}

// A caller has agreed on the descriptor's classes with the method that it names, but another one may run.
bool class_constrain_overriding(Thread *thread, const Class *class) {
    if (class->loader == &boot_loader || class_is_interface(class) || class_is_array(class)) return true;
    for (uint32_t i = 0; i < class->super->vtable_length; i++) {
        const Method *inherited = class->super->vtable[i];
        if (class->vtable[i] != inherited &&
            !constraints_impose(thread, class, inherited->owner, inherited->name, inherited->descriptor))
            return false;
    }
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        if (!constrain_implementations(thread, class, class->all_interfaces[i])) return false;
    }
    return true;
}

// ---- Interface tables. ----

// Readers take no lock, so an entry's method is written before its selector.
static void table_insert(InterfaceTable *table, int32_t selector, Method *method) {
    assert(lock_is_held(&classes_lock));
    assert(selector < NO_DISPATCH && table->count < table->mask);
    uint32_t i = (uint32_t)selector;
    while (table->entries[i & table->mask].selector != 0) i++;
    table->entries[i & table->mask].method = method;
    STORE_RELEASE(&table->entries[i & table->mask].selector, selector);
    table->count++;
}

static void grow_table(Class *class) {
    const InterfaceTable *old = class->interface_table;
    uint32_t capacity = MAX(2 * (old->mask + 1), 8);
    InterfaceTable *table = arena_allocate(&class->arena, sizeof *table + capacity * sizeof(InterfaceEntry));
    table->mask = capacity - 1;
    for (uint32_t i = 0; i <= old->mask; i++) {
        if (old->entries[i].selector != 0) table_insert(table, old->entries[i].selector, old->entries[i].method);
    }
    STORE_RELEASE(&class->interface_table, table);
}

static void remember_selection(Class *receiver, int32_t selector, Method *method) {
    pthread_mutex_lock(&classes_lock);
    if (!dispatch_lookup(receiver, selector)) {
        if (2 * receiver->interface_table->count >= receiver->interface_table->mask) grow_table(receiver);
        table_insert(receiver->interface_table, selector, method);
    }
    pthread_mutex_unlock(&classes_lock);
}

// ---- Selection. ----

void throw_conflicting_defaults(Thread *thread, const Method *first, const Method *second) {
    throw_new(thread, "java/lang/IncompatibleClassChangeError", "Conflicting default methods: %s.%s %s.%s",
              first->owner->name, first->name, second->owner->name, second->name);
}

static bool check_implements(Thread *thread, Class *receiver, Class *interface) {
    if (class_is_subtype(receiver, interface)) return true;
    return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                     "Class %s does not implement the requested interface %s", class_java_name(receiver),
                     class_java_name(interface));
}

static Method *select_for_interface(Thread *thread, Class *receiver, Method *resolved, int32_t selector) {
    if (!check_implements(thread, receiver, resolved->owner)) return NULL;
    Method *rival, *method = find_implementation(receiver, resolved, &rival);
    if (rival) {
        throw_conflicting_defaults(thread, method, rival);
        return NULL;
    }
    if (!(method->flags & ACC_PUBLIC) && selector != dispatch_virtual_index(resolved))
        return throw_about_method(thread, "java/lang/IllegalAccessError", method);
    remember_selection(receiver, selector, method);
    return method;
}

Method *dispatch_select(Thread *thread, Class *receiver, Method *resolved, int32_t dispatch_index) {
    if (dispatch_index == NO_DISPATCH) return resolved;
    Method *method = dispatch_lookup(receiver, dispatch_index);
    if (!method) method = select_for_interface(thread, receiver, resolved, dispatch_index);
    if (!method || !(method->flags & ACC_ABSTRACT)) return method;
    AUTO_FREE char *signature = descriptor_method_to_java(NULL, resolved->name, resolved->descriptor);
    const Class *owner = resolved->owner;
    return throw_new(
        thread, "java/lang/AbstractMethodError",
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
        class_java_name(receiver), resolved->flags & ACC_ABSTRACT ? "abstract " : "", signature,
        class_is_interface(owner)     ? "interface"
        : owner->flags & ACC_ABSTRACT ? "abstract class"
                                      : "class",
        class_java_name(owner));
}

Method *class_select_method(Thread *thread, Class *receiver, Method *resolved) {
    return dispatch_select(thread, receiver, resolved, resolved->dispatch_index);
}

// ---- Calls in bytecode. ----

int32_t dispatch_index_of_call(Class *named, const Method *resolved) {
    if (!class_is_interface(named)) return dispatch_virtual_index(resolved);
    if (resolved->owner == named && resolved->dispatch_index != NO_DISPATCH) return resolved->dispatch_index;
    pthread_mutex_lock(&classes_lock);
    Alias *alias = named->aliases;
    while (alias && alias->method != resolved) alias = alias->next;
    if (!alias) {
        alias = ARENA_NEW(&named->arena, Alias, 1);
        *alias = (Alias){resolved, new_selector(), named->aliases};
        named->aliases = alias;
    }
    pthread_mutex_unlock(&classes_lock);
    return alias->selector;
}

Method *dispatch_select_for_call(Thread *thread, Class *receiver, Class *named, Method *resolved) {
    if (!check_implements(thread, receiver, named)) return NULL;
    if (!class_is_interface(named))
        return dispatch_select(thread, receiver, resolved, dispatch_virtual_index(resolved));
    Method *method = class_select_method(thread, receiver, resolved);
    int32_t index = dispatch_index_of_call(named, resolved);
    if (method && index != resolved->dispatch_index) remember_selection(receiver, index, method);
    return method;
}
