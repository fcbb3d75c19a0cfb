#include "vm/interpreter/link.h"

#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolve.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/flow.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/inlining.h"
#include "vm/interpreter/translate.h"
#include "vm/invoke/invoke.h"
#include "vm/jdk/known.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

#define INCOMPATIBLE_CHANGE "java/lang/IncompatibleClassChangeError"

typedef struct {
    Thread *thread;
    Frame *frame;
    Method *method;
    Class *from;
    Pool pool;
    uint32_t revision; // What code_revision was before anything was resolved.
    Bytecode bytecode;
    Instruction linked; // What the instruction is to become.
    InstructionInfo record;
    // The instruction stays unlinked. That is so while this thread is initializing the class, since other threads
    // must wait for that; and where a null receiver leaves nothing to cache.
    bool provisional;
    Class *initializing; // That class.
    Class *cached;       // The class in its inline cache, if it has one.
} Site;

// An inline cache does not keep its class alive, and the next class may get the same shape id. So the caches that hold
// a class which can be unloaded are listed, to be emptied when it is.
typedef struct {
    Instruction *ip;
    const Class *from, *cached;
} WeakCache;

static VECTOR(WeakCache) weak_caches; // Under binding_lock.

static Site site_of(Thread *thread, Frame *frame) {
    Site site = {.thread = thread, .frame = frame, .method = frame->code->method, .from = frame->code->method->owner};
    site.pool = method_pool(site.method);
    site.revision = code_revision;
    site.linked = (Instruction){.a = frame->ip->a, .b = frame->ip->b, .c = frame->ip->c, .d = frame->ip->d};
    bytecode_decode(site.method->bytecode, instruction_info(frame->code, frame->ip)->bci, &site.bytecode);
    return site;
}

static Object *first_operand(const Site *site) { return site->frame->slots[site->linked.b].ref; }

static bool initialize(Site *site, Class *class) {
    if (!class_initialize(site->thread, class)) return false;
    // No other thread ever runs the class's own initializer.
    bool in_initializer = class == site->from && site->method->name == SYMBOL("<clinit>");
    site->provisional = !class_is_initialized(class) && !in_initializer;
    if (site->provisional) site->initializing = class;
    return true;
}

// Each link_ function sets the operands and returns the operation, or throws and returns DO(NOTHING).

static Operation link_to_value(Site *site, char type, Slot value) {
    site->linked.constant = value;
    return operation_by_type(DO_CONSTANT, type);
}

static Operation link_to_constant(Site *site, int32_t position) {
    site->linked.class = site->from;
    site->linked.x = position;
    return position < 0 ? DO(NOTHING) : DO(LOAD_CONSTANT);
}

// ---- Constants and classes. ----

static Operation link_ldc(Site *site) {
    uint32_t index = site->bytecode.index;
    if (constant_tag(site->pool.file, index) == CONSTANT_CLASS) {
        site->linked.class = resolve_class(site->thread, site->pool, index);
        return site->linked.class ? DO(LOAD_MIRROR) : DO(NOTHING);
    }
    char type = flow_effect(site->pool.file, &site->bytecode).pushes;
    if (type == 'L') return link_to_constant(site, resolve_constant_position(site->thread, site->pool, index));
    Slot value;
    return box_open(handle_get(resolve_constant(site->thread, site->pool, index)), &value)
               ? link_to_value(site, type, value)
               : DO(NOTHING);
}

static Operation link_new(Site *site, Class *class) {
    if (class->flags & (ACC_ABSTRACT | ACC_INTERFACE)) {
        throw_new(site->thread, "java/lang/InstantiationError", "%s", class_java_name(class));
        return DO(NOTHING);
    }
    if (!initialize(site, class)) return DO(NOTHING);
    return class == known_class.Class ? DO(NEW_SLOWLY) : DO(NEW);
}

static Operation link_class_use(Site *site) {
    Opcode opcode = site->bytecode.opcode;
    // A test of null must not load the class, which may not even exist.
    if ((opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF) && !first_operand(site)) return DO(LINK_UNLESS_NULL);
    Class *class = resolve_class(site->thread, site->pool, site->bytecode.index);
    if (class && opcode == OP_ANEWARRAY) class = class_array_of(site->thread, class);
    if (!class) return DO(NOTHING);
    site->linked.class = class;
    site->linked.x = site->bytecode.value;
    switch (opcode) {
    case OP_NEW: return link_new(site, class);
    case OP_ANEWARRAY: return DO(NEW_ARRAY);
    case OP_MULTIANEWARRAY: return DO(NEW_MULTI_ARRAY);
    case OP_CHECKCAST: return DO(CHECK_CAST);
    default: return DO(INSTANCE_OF);
    }
}

// ---- Fields. ----

static Operation link_to_field(Site *site, OperationKind kind, const Field *field) {
    site->record.field = field;
    site->linked.x = (int32_t)field->offset;
    return operation_by_type(kind, field->type);
}

// Since Java 9, only an initializer may assign a final field.
static bool check_final_store(const Site *site, const Field *field) {
    bool is_static = field->flags & ACC_STATIC;
    const char *kind = is_static ? "static" : "non-static", *initializer = is_static ? "<clinit>" : "<init>";
    Symbol method = site->method->name;
    if (field->owner != site->from)
        throw_new(
            site->thread, "java/lang/IllegalAccessError",
            "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
            kind, class_java_name(field->owner), field_name(field), class_java_name(site->from));
    else if (site->pool.file->major_version >= JAVA_9 && !text_equals(method, initializer))
        throw_new(
            site->thread, "java/lang/IllegalAccessError",
            "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
            kind, class_java_name(field->owner), field_name(field), method, initializer);
    return !thread_failed(site->thread);
}

static Operation link_field(Site *site) {
    Opcode opcode = site->bytecode.opcode;
    bool is_static = opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC;
    bool stores = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
    const Field *field = resolve_field(site->thread, site->pool, site->bytecode.index);
    if (!field) return DO(NOTHING);
    if (is_static != !!(field->flags & ACC_STATIC)) {
        throw_new(site->thread, INCOMPATIBLE_CHANGE, "Expected %s field %s.%s", is_static ? "static" : "non-static",
                  class_java_name(field->owner), field_name(field));
        return DO(NOTHING);
    }
    if (stores && field->flags & ACC_FINAL && !site->from->is_trusted && !check_final_store(site, field))
        return DO(NOTHING);
    if (is_static && !initialize(site, field->owner)) return DO(NOTHING);

    Slot value;
    if (opcode == OP_GETSTATIC && field_is_constant(field, &value)) return link_to_value(site, field->type, value);
    site->linked.class = field->owner;
    bool is_volatile = field->flags & ACC_VOLATILE;
    if (stores && is_static) return link_to_field(site, is_volatile ? DO_PUT_VOLATILE_STATIC : DO_PUT_STATIC, field);
    if (stores) return link_to_field(site, is_volatile ? DO_PUT_VOLATILE_FIELD : DO_PUT_FIELD, field);
    Operation load = link_to_field(site, is_static ? DO_GET_STATIC : DO_GET_FIELD, field);
    bool is_referent = field->owner == known_class.Reference && field->offset == known_field.Reference_referent;
    return is_referent ? DO(GET_REFERENT) : load;
}

// ---- Calls. ----

static Operation inline_stores(Site *site, const Method *method, const TrivialStores *trivial) {
    Instruction *linked = &site->linked;
    // An inlined constructor includes Object's, which matters if the object's class may have a finalizer.
    const Class *owner = method->owner;
    linked->y = method_is_constructor(method) && (owner->has_finalizer || !(owner->flags & ACC_FINAL));
    if (trivial->count == 0) return linked->y ? DO(CONSTRUCT_OBJECT) : DO(CHECK_NULL);
    if (trivial->count == 1 && trivial->stores[0].local == 1 && !linked->y)
        return link_to_field(site, DO_PUT_FIELD, trivial->stores[0].field);
    FieldStore *stores = ARENA_NEW(&site->from->arena, FieldStore, trivial->count);
    for (int i = 0; i < trivial->count; i++) {
        const Field *field = trivial->stores[i].field;
        uint16_t local = trivial->stores[i].local;
        uint16_t slot = local == 0 ? linked->b : local == 1 ? linked->c : (uint16_t)(linked->d + local);
        stores[i] = (FieldStore){field->offset, slot, (uint8_t)storage_of(field->type), field};
    }
    linked->table = stores;
    linked->x = trivial->count;
    return DO(PUT_FIELDS);
}

// Whoever follows a traced copy wants to follow its calls too.
static bool inlines_trivial_methods(const Site *site) {
    return options.optimize_bytecode && !site->frame->code->is_traced_copy;
}

// A call whose target is the same every time.
static Operation link_to_method(Site *site, Method *method) {
    if (!method || !class_link(site->thread, method->owner)) return DO(NOTHING);
    const Field *field = inlines_trivial_methods(site) ? trivial_getter(method) : NULL;
    if (field) return link_to_field(site, DO_GET_FIELD, field);
    site->record.method = method;
    TrivialStores stores;
    if (inlines_trivial_methods(site) && trivial_setter(method, &stores)) return inline_stores(site, method, &stores);
    Code *callee = site->linked.callee = method_code(site->thread, method);
    if (!callee) return DO(NOTHING);
    if (callee->intrinsic && options.optimize_bytecode) return DO(CALL_INTRINSIC);
    return method_is_static(method) ? DO(CALL_STATIC) : DO(CALL_DIRECT);
}

static Class *named_class(const Site *site) {
    return resolve_class(site->thread, site->pool, site->pool.file->constants[site->bytecode.index].first);
}

Method *link_select(Thread *thread, Frame *frame, Class *receiver) {
    Site site = site_of(thread, frame);
    Method *resolved = resolve_method(thread, site.pool, site.bytecode.index);
    return dispatch_select_for_call(thread, receiver, named_class(&site), resolved);
}

// The first receiver's class fills the inline cache, for as long as that class lives.
static Operation link_virtual(Site *site, Class *named, Method *resolved) {
    int32_t index = dispatch_index_of_call(named, resolved);
    if (index == NO_DISPATCH) return link_to_method(site, resolved);
    if (!first_operand(site)) {
        site->provisional = true;
        return DO(THROW_NULL);
    }
    Class *receiver = object_class(first_operand(site));
    Method *method = dispatch_select_for_call(site->thread, receiver, named, resolved);
    if (!method) return DO(NOTHING);
    site->cached = receiver;
    site->record.method = resolved;
    site->linked.x = (int32_t)shape_id(&receiver->shape);
    site->linked.y = index;
    const Field *field = inlines_trivial_methods(site) ? trivial_getter(method) : NULL;
    if (field) {
        site->linked.constant.i = field->offset;
        return operation_by_type(DO_CACHED_GETTER, field->type);
    }
    Code *callee = site->linked.callee = method_code(site->thread, method);
    if (!callee) return DO(NOTHING);
    return callee->intrinsic && options.optimize_bytecode ? DO(CALL_CACHED_INTRINSIC) : DO(CALL_CACHED);
}

static Operation link_to_linkage(Site *site, const Linkage *linkage) {
    assert(!linkage->target || method_is_static(linkage->target));
    if (linkage->target && !class_keep(site->thread, site->from, linkage->target->owner)) return DO(NOTHING);
    if (linkage->target && !linkage->appendix) return link_to_method(site, linkage->target);
    int32_t position = class_add_constant(site->thread, site->from, linkage->appendix);
    if (!linkage->target || position < 0) return link_to_constant(site, position);
    site->linked.x = linkage->target->argument_slots - 1;
    site->linked.y = position;
    site->record.method = linkage->target;
    site->linked.callee = method_code(site->thread, linkage->target);
    return site->linked.callee ? DO(LOAD_APPENDIX) : DO(NOTHING);
}

static Operation link_polymorphic(Site *site, const Method *declaration, Symbol descriptor) {
    bool is_linker_visible = class_same_package(site->from, declaration->owner);
    if (!(declaration->flags & ACC_PUBLIC) && !is_linker_visible) {
        throw_new(site->thread, "java/lang/IllegalAccessError", "class %s tried to access method '%s.%s'",
                  class_java_name(site->from), class_java_name(declaration->owner), declaration->name);
        return DO(NOTHING);
    }
    Method *linker = polymorphic_linker(declaration, descriptor);
    if (linker) return link_to_method(site, linker);
    Linkage linkage = {0};
    if (!invoke_link_polymorphic(site->thread, site->from, declaration, descriptor, &linkage)) return DO(NOTHING);
    return link_to_linkage(site, &linkage);
}

static bool check_static(const Site *site, const Method *method) {
    bool expected = site->bytecode.opcode == OP_INVOKESTATIC;
    if (method_is_static(method) == expected) return true;
    AUTO_FREE char *description = method_describe(method);
    return throw_new(site->thread, INCOMPATIBLE_CHANGE, "%s method '%s'",
                     expected ? "Expected static" : "Expecting non-static", description);
}

static Operation link_call(Site *site) {
    Class *named = named_class(site);
    if (!named) return DO(NOTHING);
    NameAndType member = constant_name_and_type(site->pool.file, site->bytecode.index);
    const Method *declaration = polymorphic_declaration(named, member.name);
    if (declaration)
        return check_static(site, declaration) ? link_polymorphic(site, declaration, member.descriptor) : DO(NOTHING);

    Method *method = resolve_method(site->thread, site->pool, site->bytecode.index);
    if (!method || !check_static(site, method)) return DO(NOTHING);
    switch (site->bytecode.opcode) {
    case OP_INVOKESTATIC: return initialize(site, method->owner) ? link_to_method(site, method) : DO(NOTHING);
    case OP_INVOKESPECIAL: return link_to_method(site, resolve_special(site->thread, site->from, named, method));
    default: return link_virtual(site, named, method);
    }
}

// Each invokedynamic instruction is a call site of its own, and remembers its own failure.
static Operation link_dynamic_call(Site *site) {
    Linkage linkage = {0};
    if (invoke_link_call_site(site->thread, site->pool, site->bytecode.index, &linkage))
        return link_to_linkage(site, &linkage);
    if (!exception_is(site->thread, "java/lang/LinkageError")) return DO(NOTHING);
    site->linked.class = site->from;
    site->linked.x = class_remember_exception(site->thread, site->from);
    return site->linked.x < 0 ? DO(NOTHING) : DO(THROW_AGAIN);
}

// ---- Rewriting. ----

static Operation link_site(Site *site) {
    switch (site->bytecode.opcode) {
    case OP_LDC:
    case OP_LDC2_W: return link_ldc(site);
    case OP_GETSTATIC ... OP_PUTFIELD: return link_field(site);
    case OP_INVOKEVIRTUAL ... OP_INVOKEINTERFACE: return link_call(site);
    case OP_INVOKEDYNAMIC: return link_dynamic_call(site);
    default: return link_class_use(site);
    }
}

// An initializer may do long work, such as filling a table, in its class's other methods. Most do not, so a method gets
// its ProvisionalLinks only once linking anew has begun to cost. The caller holds the lock.
static void remember_provisional(const Site *site, Handler *handler) {
    assert(lock_is_held(&binding_lock));
    enum { RUNS_BEFORE_REMEMBERING = 100 };
    Code *code = site->frame->code;
    if (!code->provisional_links) {
        if (++code->provisional_runs < RUNS_BEFORE_REMEMBERING) return;
        STORE_RELEASE(&code->provisional_links,
                      ARENA_NEW(&site->from->arena, ProvisionalLink, code->instruction_count));
    }
    ProvisionalLink *link = &code->provisional_links[site->frame->ip - code->instructions];
    link->handler = handler;
    STORE_RELAXED(&link->initializing, site->initializing);
}

Handler *link_instruction(Thread *thread, Frame *frame) {
    Site site = site_of(thread, frame);
    Operation operation = link_site(&site);
    if (operation.kind == DO_NOTHING) return op_unwind;
    // The callee may have been redefined meanwhile. A bootstrap method must not run twice, and its target cannot be.
    if (UNLIKELY(site.revision != code_revision) && site.bytecode.opcode != OP_INVOKEDYNAMIC) return op_retry;

    Code *code = frame->code;
    Instruction *ip = frame->ip;
    Handler *handler = operation_handlers[operation.kind][operation.variant];
    pthread_mutex_lock(&binding_lock);
    InstructionInfo *info = &code->info[instruction_number(code, ip)];
    if (info->operation.kind == DO_LINK || info->operation.kind == DO_LINK_UNLESS_NULL) {
        ip->x = site.linked.x;
        ip->y = site.linked.y;
        ip->constant = site.linked.constant;
        info->method = site.record.method;
        if (!site.provisional) bind_operation(code, ip, operation);
        if (site.initializing) remember_provisional(&site, handler);
        if (site.cached && !site.cached->is_permanent)
            VECTOR_PUSH(&weak_caches, (WeakCache){ip, site.from, site.cached});
    } else {
        handler = own_handler(code, ip);
        thread->exception = NULL;
    }
    pthread_mutex_unlock(&binding_lock);
    return handler;
}

// Other threads may be running the instruction, so it cannot be linked anew. No receiver has the shape 0: every call
// now misses the cache, and is dispatched.
void link_purge_caches(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&binding_lock);
    size_t kept = 0;
    for (size_t i = 0; i < weak_caches.count; i++) {
        WeakCache cache = weak_caches.items[i];
        if (cache.cached->is_dead) {
            STORE_RELAXED(&cache.ip->x, 0);
        } else if (!cache.from->is_dead) {
            weak_caches.items[kept++] = cache;
        }
    }
    weak_caches.count = kept;
    pthread_mutex_unlock(&binding_lock);
}
