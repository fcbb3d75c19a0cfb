// The run-time constant pool: what each entry of a class file's pool has been resolved to.
//
// The word Constant.resolved is NULL at first. Then it is the Class, Field or Method; or, with a tag in its low bits,
// the position in the class's `constants` of an object, or of the LinkageError that resolution threw. If threads race,
// all take what the first one wrote.
#include "vm/classes/resolve.h"

#include "vm/classes/access_control.h"
#include "vm/classes/construction.h"
#include "vm/events.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

enum { TAG_BITS = 2, TAG_MASK = 3, TAG_ERROR = 1, TAG_OBJECT = 2 };

typedef void *Resolver(Thread *thread, Pool from, uint32_t index);

static unsigned tag_of(const void *word) { return (uintptr_t)word & TAG_MASK; }
static int32_t position_of(const void *word) { return (int32_t)((uintptr_t)word >> TAG_BITS); }

// NULL for a position of -1.
static void *tagged(int32_t position, unsigned tag) {
    return position < 0 ? NULL : (void *)((uintptr_t)position << TAG_BITS | tag);
}

static void announce(Thread *thread, Pool from, uint32_t index, void *result) {
    switch (constant_tag(from.file, index)) {
    case CONSTANT_CLASS: return VM_EVENT(VM_RESOLVED, thread, from.class, .target = result);
    case CONSTANT_FIELDREF: return VM_EVENT(VM_RESOLVED, thread, from.class, .field = result);
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF: return VM_EVENT(VM_RESOLVED, thread, from.class, .method = result);
    default: return;
    }
}

static void *resolve_once(Thread *thread, Pool from, uint32_t index, Resolver *resolver) {
    assert(index > 0 && index < from.file->constant_count);
    void *word = LOAD_ACQUIRE(&from.file->constants[index].resolved);
    if (!word) {
        HANDLE_SCOPE(thread);
        void *own = resolver(thread, from, index);
        // Other errors, such as a full heap, may pass.
        if (!own && !exception_is(thread, "java/lang/LinkageError")) return NULL;
        void *outcome = own ? own : tagged(class_remember_exception(thread, from.class), TAG_ERROR);
        if (!outcome) return NULL;
        if (COMPARE_AND_SWAP(&from.file->constants[index].resolved, &word, outcome)) {
            if (vm_is_listening(VM_RESOLVED) && own) announce(thread, from, index, own);
            return own;
        }
        exception_take(thread);
    }
    if (tag_of(word) != TAG_ERROR) return word;
    HANDLE_SCOPE(thread);
    throw_again(thread, class_get_constant(thread, from.class, position_of(word)));
    return NULL;
}

// ---- Classes and members. ----

static void *find_class(Thread *thread, Pool from, uint32_t index) {
    Class *class = class_load(thread, from.class->loader, constant_text(from.file, index));
    return class && access_check_class(thread, from.class, class) ? class : NULL;
}

static void *find_member(Thread *thread, Pool from, uint32_t index) {
    Class *named = resolve_class(thread, from, from.file->constants[index].first);
    if (!named) return NULL;
    NameAndType member = constant_name_and_type(from.file, index);
    ConstantTag tag = constant_tag(from.file, index);
    if (tag == CONSTANT_FIELDREF) return resolve_field_in(thread, from.class, named, member.name, member.descriptor);
    assert(!polymorphic_declaration(named, member.name));
    return resolve_method_in(thread, from.class, named, member.name, member.descriptor,
                             tag == CONSTANT_INTERFACE_METHODREF);
}

Class *resolve_class(Thread *thread, Pool from, uint32_t index) {
    assert(constant_tag(from.file, index) == CONSTANT_CLASS);
    return resolve_once(thread, from, index, find_class);
}

Field *resolve_field(Thread *thread, Pool from, uint32_t index) {
    assert(constant_tag(from.file, index) == CONSTANT_FIELDREF);
    return resolve_once(thread, from, index, find_member);
}

Method *resolve_method(Thread *thread, Pool from, uint32_t index) {
    return resolve_once(thread, from, index, find_member);
}

Class *resolved_class(Pool from, uint32_t index) {
    void *word = LOAD_ACQUIRE(&from.file->constants[index].resolved);
    return tag_of(word) == TAG_ERROR ? NULL : word;
}

Field *resolve_own_field(Pool from, uint32_t index) {
    if (from.file->constants[index].first != from.file->this_class) return NULL;
    NameAndType member = constant_name_and_type(from.file, index);
    return class_declared_field(from.class, member.name, member.descriptor);
}

// ---- Objects. ----

static Handle make_object(Thread *thread, Pool from, uint32_t index) {
    if (constant_tag(from.file, index) == CONSTANT_STRING) {
        AUTO_FREE char *text = constant_copy_text(from.file, index);
        return string_literal(thread, text);
    }
    // Dynamic constants can be each other's arguments, to any depth and in a circle.
    if (thread_has_c_stack(thread)) return invoke_make_constant(thread, from, index);
    return throw_stack_overflow(thread);
}

static void *find_object(Thread *thread, Pool from, uint32_t index) {
    Handle object = make_object(thread, from, index);
    return thread_failed(thread) ? NULL : tagged(class_add_constant(thread, from.class, object), TAG_OBJECT);
}

int32_t resolve_constant_position(Thread *thread, Pool from, uint32_t index) {
    void *word = resolve_once(thread, from, index, find_object);
    return word ? position_of(word) : -1;
}

Handle resolve_constant(Thread *thread, Pool from, uint32_t index) {
    const Constant *constant = &from.file->constants[index];
    if (constant->tag >= CONSTANT_INTEGER && constant->tag <= CONSTANT_DOUBLE)
        return box_new(
            thread, "IFJD" [constant->tag - CONSTANT_INTEGER], (Slot) { .i = (int64_t)constant->bits });
    if (constant->tag == CONSTANT_CLASS) return class_handle(thread, resolve_class(thread, from, index));
    int32_t position = resolve_constant_position(thread, from, index);
    return position < 0 ? NULL : class_get_constant(thread, from.class, position);
}
