// Allocation, locks, subtype tests and interface dispatch. Each is the fast path of a C function, which is named here.
#include "vm/compiler/x86_64/emitter.h"

#include "vm/classes/dispatch.h"

// ---- gc_allocate_fast. The object is made in RAX. ----

static void emit_slow_allocation(Emitter *e, const SidePath *path) {
    if (e->node->kind == N_NEW_ARRAY) emit_input_to(e, RDX, 0);
    emit_load_constant(&e->as, RAX, (int64_t)(uintptr_t)e->node->class);
    emit_runtime_call(e, e->node->kind == N_NEW ? RUNTIME_NEW : RUNTIME_NEW_ARRAY);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

// RDX has the object's end.
static void emit_prefetch(Assembler *as, bool is_one_line) {
    Label *next = label_new(as);
    label_bind(as, next);
    emit_op(as, X86_PREFETCH, 0, at_offset(RDX, TLAB_LARGEST));
    if (is_one_line) return;
    emit_with_constant(as, X86_SUB | WIDE, in_register(RDX), CPU_CACHE_LINE);
    emit_op(as, X86_CMP | WIDE, RDX, in_register(RAX));
    emit_jump(as, CC_A, next);
}

void emit_allocation(Emitter *e) {
    Assembler *as = &e->as;
    const Shape *shape = &e->node->class->shape;
    const Node *length = e->node->kind == N_NEW_ARRAY ? e->node->inputs[0] : NULL;
    SidePath *path = side_path(e, emit_slow_allocation);
    emit_op(as, X86_LOAD | WIDE, RAX, IN_THREAD(mutator.top));
    size_t size = !length                    ? shape->instance_size
                  : node_is_constant(length) ? array_size(shape, (int32_t)length->value)
                                             : 0;
    if (size > 0) {
        emit_op(as, X86_LEA | WIDE, RDX, at_offset(RAX, (int64_t)size));
    } else {
        emit_op(as, X86_LEA | WIDE, RDX,
                at_indexed(RAX, input_at(e, 0), shape->element_shift, ARRAY_HEADER_SIZE + OBJECT_ALIGNMENT - 1));
        emit_with_constant(as, X86_AND | WIDE, in_register(RDX), -OBJECT_ALIGNMENT);
    }
    emit_op(as, X86_CMP | WIDE, RDX, IN_THREAD(mutator.end));
    emit_jump(as, CC_A, path->entry);
    emit_op(as, X86_STORE | WIDE, RDX, IN_THREAD(mutator.top));
    emit_prefetch(as, size > 0 && size <= CPU_CACHE_LINE);
    emit_load_constant(as, RDX, (int64_t)shape_header(shape));
    emit_op(as, X86_STORE | WIDE, RDX, at_offset(RAX, offsetof(Object, header)));
    if (length && node_is_constant(length))
        emit_immediate(as, X86_STORE_IMMEDIATE, 0, at_offset(RAX, offsetof(ArrayHeader, length)), 4, length->value);
    else if (length)
        emit_op(as, X86_STORE, input_at(e, 0), at_offset(RAX, offsetof(ArrayHeader, length)));
    label_bind(as, path->back);
    emit_move(e, result_at(e), RAX);
}

// ---- monitor_try_enter and monitor_try_exit. ----

#define HELD(distance, member) \
    at_offset(RDX, (distance) * (int64_t)sizeof(HeldMonitor) + (int64_t)offsetof(HeldMonitor, member))

static void emit_slow_monitor(Emitter *e, const SidePath *path) {
    emit_input_to(e, RAX, 0);
    emit_runtime_call(e, e->node->kind == N_LOCK ? RUNTIME_LOCK : RUNTIME_UNLOCK);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

void emit_lock(Emitter *e) {
    Assembler *as = &e->as;
    Location object = input_at(e, 0);
    SidePath *path = side_path(e, emit_slow_monitor);
    emit_op(as, X86_LOAD | WIDE, RDX, IN_THREAD(monitors_top));
    emit_op(as, X86_CMP | WIDE, RDX, IN_THREAD(monitors_end));
    emit_jump(as, CC_E, path->entry);
    emit_op(as, X86_CMP | WIDE, object, HELD(-1, object));
    emit_op(as, X86_SET + CC_E, 0, HELD(0, nested));
    uint32_t nested = emit_short_jump(as, CC_E);
    emit_immediate(as, X86_BTS_IMMEDIATE | WIDE | LOCKED, 0, at_offset(object, 0), 1, __builtin_ctzll(HEADER_LOCKED));
    emit_jump(as, CC_B, path->entry);
    land_short_jump(as, nested);
    emit_op(as, X86_STORE | WIDE, object, HELD(0, object));
    emit_with_constant(as, X86_ADD | WIDE, IN_THREAD(monitors_top), sizeof(HeldMonitor));
    label_bind(as, path->back);
}

void emit_unlock(Emitter *e) {
    Assembler *as = &e->as;
    Location object = input_at(e, 0);
    SidePath *path = side_path(e, emit_slow_monitor);
    emit_op(as, X86_LOAD | WIDE, RDX, IN_THREAD(monitors_top));
    emit_op(as, X86_CMP | WIDE, object, HELD(-1, object));
    emit_jump(as, CC_NE, path->entry);
    emit_immediate(as, X86_CMP8_IMMEDIATE, 0, HELD(-1, nested), 1, 0);
    uint32_t nested = emit_short_jump(as, CC_NE);
    emit_op(as, X86_LOAD | WIDE, RAX, at_offset(object, 0));
    emit_with_constant(as, X86_AND | WIDE, in_register(RAX), (int64_t)~HEADER_QUEUE);
    emit_op(as, X86_LEA | WIDE, RDX, at_offset(RAX, -(int64_t)HEADER_LOCKED));
    emit_op(as, X86_CMPXCHG | WIDE | LOCKED, RDX, at_offset(object, 0));
    emit_jump(as, CC_NE, path->entry);
    land_short_jump(as, nested);
    emit_with_constant(as, X86_SUB | WIDE, IN_THREAD(monitors_top), sizeof(HeldMonitor));
    label_bind(as, path->back);
}

// ---- class_is_subtype. The answer is made in RAX. ----

// A class lists all its interfaces, and most have few.
static void emit_interface_search(Emitter *e, Location class, const Class *interface) {
    Assembler *as = &e->as;
    emit_op(as, X86_LOAD | WIDE, RDX, at_offset(class, offsetof(Class, all_interfaces)));
    emit_op(as, X86_LOAD, RAX, at_offset(class, offsetof(Class, all_interface_count)));
    Label *next = label_new(as);
    label_bind(as, next);
    emit_with_constant(as, X86_SUB, in_register(RAX), 1);
    uint32_t missing = emit_short_jump(as, CC_B);
    emit_with_constant(as, X86_CMP, at_indexed(RDX, RAX, 3, 0), (int64_t)(uintptr_t)interface);
    emit_jump(as, CC_NE, next);
    land_short_jump(as, missing);
    emit_op(as, X86_SET + CC_AE, 0, in_register(RAX));
}

static void emit_supertype_search(Emitter *e, const SidePath *path) {
    emit_input_to(e, RAX, 0);
    emit_call_to(&e->as, helpers.search_supertypes);
    emit_jump(&e->as, CC_ALWAYS, path->back);
}

static void emit_general_subtype_test(Emitter *e, Location class) {
    Assembler *as = &e->as;
    SidePath *path = side_path(e, emit_supertype_search);
    emit_input_to(e, RDX, 1);
    emit_op(as, X86_MOVZX8, RAX, at_offset(RDX, offsetof(Class, display_index)));
    emit_op(as, X86_CMP, RDX, at_indexed(class, RAX, 3, offsetof(Class, display)));
    uint32_t in_display = emit_short_jump(as, CC_E);
    emit_with_constant(as, X86_CMP, in_register(RAX), DISPLAY_SIZE);
    uint32_t not_in_display = emit_short_jump(as, CC_NE);
    emit_op(as, X86_CMP, RDX, in_register(class));
    uint32_t same = emit_short_jump(as, CC_E);
    emit_op(as, X86_CMP, RDX, at_offset(class, offsetof(Class, last_supertype)));
    emit_jump(as, CC_NE, path->entry);
    land_short_jump(as, in_display);
    land_short_jump(as, not_in_display);
    land_short_jump(as, same);
    emit_op(as, X86_SET + CC_E, 0, in_register(RAX));
    label_bind(as, path->back);
}

// The first input is the class of an object, and so no interface.
void emit_subtype_test(Emitter *e) {
    const Node *wanted = e->node->inputs[1];
    if (node_is_constant(wanted) && wanted->value && class_is_interface((const Class *)wanted->value))
        emit_interface_search(e, input_at(e, 0), (const Class *)wanted->value);
    else
        emit_general_subtype_test(e, input_at(e, 0));
    emit_op(&e->as, X86_MOVZX8, result_at(e), in_register(RAX));
}

// ---- dispatch_lookup. RDX is the table, and RAX counts in halves of an entry. ----

static void emit_probe(Emitter *e) {
    _Static_assert(sizeof(InterfaceEntry) == 16, "an entry is twice the largest scale");
    emit_op(&e->as, X86_AND, RAX, at_offset(RDX, offsetof(InterfaceTable, mask)));
    emit_op(&e->as, X86_ADD, RAX, in_register(RAX));
    emit_with_constant(&e->as, X86_CMP, at_indexed(RDX, RAX, 3, offsetof(InterfaceTable, entries[0].selector)),
                       e->node->value);
}

static void emit_further_probes(Emitter *e, const SidePath *path) {
    Assembler *as = &e->as;
    emit_with_constant(as, X86_CMP, at_indexed(RDX, RAX, 3, offsetof(InterfaceTable, entries[0].selector)), 0);
    uint32_t occupied = emit_short_jump(as, CC_NE);
    emit_load_constant(as, result_at(e), 0);
    emit_jump(as, CC_ALWAYS, path->back);
    land_short_jump(as, occupied);
    emit_with_constant(as, X86_SHR, in_register(RAX), 1);
    emit_with_constant(as, X86_ADD, in_register(RAX), 1);
    emit_jump(as, CC_ALWAYS, path->operand.target.label);
}

void emit_find_method(Emitter *e) {
    Assembler *as = &e->as;
    SidePath *path = side_path(e, emit_further_probes);
    Label *probe = label_new(as);
    path->operand.target.label = probe;
    emit_op(as, X86_LOAD | WIDE, RDX, at_offset(input_at(e, 0), offsetof(Class, interface_table)));
    emit_load_constant(as, RAX, (uint32_t)e->node->value);
    label_bind(as, probe);
    emit_probe(e);
    emit_jump(as, CC_NE, path->entry);
    emit_op(as, X86_LOAD | WIDE, result_at(e), at_indexed(RDX, RAX, 3, offsetof(InterfaceTable, entries[0].method)));
    label_bind(as, path->back);
}
