#include "vm/diagnostics/snapshot.h"

#include "vm/concurrency/virtual_thread.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/stack/continuation.h"
#include "vm/threads/safepoint.h"

Class *snapshot_mirrored_class(Object *object) {
    if (object_class(object) != known_class.Class) return NULL;
    Class *class = FIELD_AT(Class *, object, known_field.Class_vmClass);
    // A handle can still hold the mirror of a class that lost a race to be defined, and was freed.
    return class && class_mirror(class) == object && !class_is_primitive(class) ? class : NULL;
}

Symbol snapshot_class_name(const Class *class) {
    const Class *element = class;
    while (class_is_array(element)) element = element->component;
    if (!element->is_hidden) return class->name;
    AUTO_FREE char *name = text_format("%s", class->name);
    *strrchr(name, '/') = '+';
    return symbol_of(name);
}

bool snapshot_is_referent(const Field *field) {
    return field->owner == known_class.Reference && field_name(field) == SYMBOL("referent");
}

Object *snapshot_load(Object *object, const Field *field) {
    HeapSlot *slot = object_slot(object, field->offset);
    return snapshot_is_referent(field) ? access_peek_referent(slot) : access_load(slot);
}

Object *snapshot_element(const Snapshot *snapshot, Object *array, size_t index) {
    bool may_be_chunk = object_class(array)->component == known_class.Object && index >= CHUNK_REFERENCES;
    return may_be_chunk && map_get(&snapshot->chunks, array) ? NULL : access_load(array_slot(array, index));
}

void snapshot_visit_class_extras(Class *class, void (*visit)(Symbol name, Object *value, void *context),
                                 void *context) {
    Object *mirror = class_mirror(class);
    FOR_EACH_INSTANCE_FIELD(field, known_class.Class) {
        if (field->type != 'L' || field->offset == known_field.Class_classLoader) continue;
        Object *value = snapshot_load(mirror, field);
        if (!value) continue;
        AUTO_FREE char *name = text_format("<%s>", field_name(field));
        visit(symbol_of(name), value, context);
    }
}

// ---- Roots. ----

static void include(Snapshot *snapshot, Object *object) { id_index_add(&snapshot->objects, (uintptr_t)object); }

static void add_root(Snapshot *snapshot, SnapshotRoot root) {
    if (!root.object) return;
    VECTOR_PUSH(&snapshot->roots, root);
    include(snapshot, root.object);
}

static Symbol describe_slot(const JavaFrame *frame, uint32_t slot) {
    const Method *method = frame->method;
    const MethodCode *code = method->bytecode;
    if (code && slot >= code->max_locals) return SYMBOL("an operand");
    Symbol name = code ? code_local_name(method->owner->file, code, frame_bci(frame), slot) : NULL;
    AUTO_FREE char *text = name ? text_format("local %s", name) : text_format("slot %u", slot);
    return symbol_of(text);
}

static void add_frame(Snapshot *snapshot, const JavaFrame *frame, uint32_t depth) {
    for (uint32_t slot = 0; slot < frame_slot_count(frame); slot++) {
        Object *object = frame_reference(frame, slot);
        if (object)
            add_root(snapshot, (SnapshotRoot){object, HPROF_ROOT_JAVA_FRAME, (uint32_t)snapshot->threads.count, depth,
                                              frame->method, describe_slot(frame, slot), NULL});
    }
}

static void add_thread(Snapshot *snapshot, const Thread *thread, const Thread *record) {
    size_t first_frame = snapshot->frames.count;
    VECTOR_PUSH(&snapshot->threads, (SnapshotThread){thread->current, record, first_frame, 0});
    uint32_t number = (uint32_t)snapshot->threads.count;
    add_root(snapshot, (SnapshotRoot){.object = thread->current, .kind = HPROF_ROOT_THREAD, .thread = number});
    FOR_EACH_FRAME_FROM(frame, frames_between(thread->frame, frames_end(thread), snapshot->passes_frozen)) {
        add_frame(snapshot, frame, (uint32_t)snapshot->threads.items[number - 1].depth++);
        VECTOR_PUSH(&snapshot->frames, backtrace_entry(frame->method, frame_bci(frame)));
    }
    for (Object **handle = thread->handles; handle < thread->handles_top; handle++)
        add_root(snapshot, (SnapshotRoot){.object = *handle, .kind = HPROF_ROOT_JNI_LOCAL, .thread = number});
    for (HeldMonitor *held = thread->monitors; held < thread->monitors_top; held++)
        add_root(snapshot, (SnapshotRoot){.object = held->object, .kind = HPROF_ROOT_MONITOR});
    add_root(snapshot, (SnapshotRoot){.object = thread->exception, .kind = HPROF_ROOT_UNKNOWN});
    add_root(snapshot, (SnapshotRoot){.object = thread->scoped_value_cache, .kind = HPROF_ROOT_UNKNOWN});
    for (size_t i = first_frame; i < snapshot->frames.count; i++)
        include(snapshot, class_mirror(backtrace_method(snapshot->frames.items[i])->owner));
}

// A frozen stack is just arrays, and a path through those would tell nothing. So once an unmounted thread has been
// reached, its frames count as roots, as they do in HotSpot's dumps.
static void add_unmounted_thread(Snapshot *snapshot, Object *virtual) {
    HANDLE_SCOPE(current_thread);
    free(snapshot->view);
    snapshot->view = NULL;
    if (!(snapshot->view = view_of_unmounted(current_thread, virtual))) return;
    add_thread(snapshot, snapshot->view, NULL);
    Object *chunk =
        object_load(object_load(virtual, known_field.VirtualThread_cont), known_field.Continuation_vmFrames);
    for (; chunk; chunk = access_load(array_slot(chunk, CHUNK_OLDER))) map_put(&snapshot->chunks, chunk, chunk);
}

// What the threads hold has been met already, under a better name. A class that can be unloaded is no root: the
// question about such a class is what keeps its loader.
static void add_other_root(Object **root, RootKind kind, void *context) {
    if (kind <= ROOT_HELD || kind == ROOT_CODE) return;
    Snapshot *snapshot = context;
    Object *object = root_load((Root *)root);
    if (kind == ROOT_GLOBAL)
        add_root(snapshot, (SnapshotRoot){.object = object, .kind = HPROF_ROOT_JNI_GLOBAL, .global = root});
    else if (kind != ROOT_CLASS)
        add_root(snapshot, (SnapshotRoot){.object = object, .kind = HPROF_ROOT_UNKNOWN});
    else if (snapshot_mirrored_class(object))
        add_root(snapshot, (SnapshotRoot){.object = object, .kind = HPROF_ROOT_STICKY_CLASS});
    else
        include(snapshot, object);
}

// ---- Tracing. ----

static void trace_class(Snapshot *snapshot, Object *mirror, Class *class) {
    if (class->super) include(snapshot, class_mirror(class->super));
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (field->flags & ACC_STATIC && field->type == 'L') include(snapshot, snapshot_load(mirror, field));
    }
}

static void trace_strong(Snapshot *snapshot, Object *object) {
    Class *class = object_class(object), *mirrored = snapshot_mirrored_class(object);
    const Shape *shape = &class->shape;
    include(snapshot, class_mirror(class));
    if (mirrored) trace_class(snapshot, object, mirrored);
    if (object_is_virtual_thread(object) && current_thread) add_unmounted_thread(snapshot, object);
    for (uint32_t i = 0; i < shape->reference_count; i++)
        include(snapshot, object_load(object, shape->reference_offsets[i]));
    if (shape->kind == SHAPE_REFERENCE_ARRAY) {
        for (int32_t i = 0; i < array_length(object); i++)
            include(snapshot, access_load(array_slot(object, (size_t)i)));
    }
}

// The index is also the queue of a breadth-first search.
void snapshot_trace(Snapshot *snapshot, unsigned strengths) {
    assert(world_is_stopped());
    for (size_t number = 1; number <= snapshot->objects.count; number++) {
        Object *object = snapshot_object(snapshot, number);
        const Shape *shape = object_shape(object);
        if (number > snapshot->traced) trace_strong(snapshot, object);
        if (shape->kind == SHAPE_REFERENCE && strengths & 1U << shape->strength)
            include(snapshot, access_peek_referent(object_slot(object, known_field.Reference_referent)));
    }
    snapshot->traced = snapshot->objects.count;
}

void snapshot_take_roots(Snapshot *snapshot) {
    for (Thread *thread = safepoint_threads(); thread; thread = thread->next) {
        Thread view;
        if (thread->object) add_thread(snapshot, view_of_carrier(thread, &view), thread);
        if (thread->mount) add_thread(snapshot, thread, thread);
        if (thread->current) include(snapshot, thread->current);
    }
    host_visit_strong_roots(add_other_root, snapshot);
}

void snapshot_take(Snapshot *snapshot, bool live_only) {
    snapshot_take_roots(snapshot);
    snapshot_trace(snapshot, live_only ? 1U << STRENGTH_SOFT | 1U << STRENGTH_FINAL : ~0U);
}

void snapshot_release(Snapshot *snapshot) {
    free(snapshot->roots.items);
    free(snapshot->threads.items);
    free(snapshot->frames.items);
    free(snapshot->view);
    map_release(&snapshot->chunks);
    id_index_release(&snapshot->objects);
    *snapshot = (Snapshot){0};
}
