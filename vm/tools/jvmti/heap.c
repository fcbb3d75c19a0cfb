// Objects, and walks over the heap. A debugger uses these to count a class's instances and to find who refers to one.
#include "vm/classes/loader.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/tools/jvmti/tags.h"

static jvmtiError get_size(UNUSED jvmtiEnv *env, jobject object, jlong *result) {
    ENTER_JVMTI();
    CHECK(handle_get(object), INVALID_OBJECT);
    CHECK(result, NULL_POINTER);
    *result = (jlong)object_size(handle_get(object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_hash(UNUSED jvmtiEnv *env, jobject object, jint *result) {
    ENTER_JVMTI();
    CHECK(handle_get(object), INVALID_OBJECT);
    CHECK(result, NULL_POINTER);
    *result = object_identity_hash(thread, handle_get(object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError collect(UNUSED jvmtiEnv *env) {
    ENTER_JVMTI();
    gc_collect(&thread->mutator, GC_CAUSE_DIAGNOSTIC_COMMAND);
    return JVMTI_ERROR_NONE;
}

// ---- Walks. The world is stopped. ----

typedef struct {
    Environment *environment;
    jint filter;
    const Class *only;
    const jvmtiHeapCallbacks *callbacks;
    void *data;
    bool is_aborted;
    IdIndex reached;  // The objects whose references are to be followed, in their order.
    Object *referrer; // NULL for the roots.
} Walk;

static jlong class_tag(const Walk *walk, const Object *object) {
    return tag_of(walk->environment, class_mirror(object_class(object)));
}

static bool is_reported(const Walk *walk, const Object *object, jlong tag) {
    jint kinds = (tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                 (class_tag(walk, object) ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return !walk->is_aborted && !(walk->filter & kinds) && (!walk->only || object_class(object) == walk->only);
}

static jint length_of(const Object *object) { return class_is_array(object_class(object)) ? array_length(object) : -1; }

static void visit_object(Walk *walk, Object *object) {
    jlong tag = tag_of(walk->environment, object);
    if (!walk->callbacks->heap_iteration_callback || !is_reported(walk, object, tag)) return;
    jint answer = walk->callbacks->heap_iteration_callback(class_tag(walk, object), (jlong)object_size(object), &tag,
                                                           length_of(object), walk->data);
    tag_set(walk->environment, object, tag);
    walk->is_aborted = answer & JVMTI_VISIT_ABORT;
}

// `index` is that of a field or an element, or -1.
static void visit_reference(Walk *walk, jvmtiHeapReferenceKind kind, jint index, Object *object) {
    if (!object) return;
    Object *referrer = walk->referrer;
    jlong tag = tag_of(walk->environment, object);
    jint answer = JVMTI_VISIT_OBJECTS;
    if (walk->callbacks->heap_reference_callback && is_reported(walk, object, tag)) {
        jlong other_tag = referrer ? tag_of(walk->environment, referrer) : 0;
        jlong *referrer_tag = !referrer ? NULL : referrer == object ? &tag : &other_tag;
        jvmtiHeapReferenceInfo info = {.field.index = index};
        answer = walk->callbacks->heap_reference_callback(
            kind, index < 0 ? NULL : &info, class_tag(walk, object), referrer ? class_tag(walk, referrer) : 0,
            (jlong)object_size(object), &tag, referrer_tag, length_of(object), walk->data);
        tag_set(walk->environment, object, tag);
        if (referrer) tag_set(walk->environment, referrer, *referrer_tag);
        walk->is_aborted = answer & JVMTI_VISIT_ABORT;
    }
    if (answer & JVMTI_VISIT_OBJECTS) id_index_add(&walk->reached, (uintptr_t)object);
}

// The specification counts the fields of all interfaces first, and then those of the classes from Object down.
static jint index_of(const Class *class, const Field *field) {
    uint32_t index = field_position(field);
    for (uint32_t i = 0; i < class->all_interface_count; i++) index += class->all_interfaces[i]->file->field_count;
    for (const Class *super = field->owner->super; super; super = super->super) index += super->file->field_count;
    return (jint)index;
}

static void visit_extra(UNUSED Symbol name, Object *value, void *walk) {
    visit_reference(walk, JVMTI_HEAP_REFERENCE_OTHER, -1, value);
}

static void follow_class(Walk *walk, Class *class) {
    if (class->super) visit_reference(walk, JVMTI_HEAP_REFERENCE_SUPERCLASS, -1, class_mirror(class->super));
    visit_reference(walk, JVMTI_HEAP_REFERENCE_CLASS_LOADER, -1, root_load(&class->loader->object));
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->flags & ACC_STATIC && field->type == 'L')
            visit_reference(walk, JVMTI_HEAP_REFERENCE_STATIC_FIELD, index_of(class, field),
                            snapshot_load(walk->referrer, field));
    }
    snapshot_visit_class_extras(class, visit_extra, walk);
}

static void follow(Walk *walk, Object *object) {
    Class *class = object_class(object), *mirrored = snapshot_mirrored_class(object);
    walk->referrer = object;
    if (mirrored) return follow_class(walk, mirrored);
    visit_reference(walk, JVMTI_HEAP_REFERENCE_CLASS, -1, class_mirror(class));
    for (int32_t i = 0; class->shape.kind == SHAPE_REFERENCE_ARRAY && i < array_length(object); i++)
        visit_reference(walk, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, i, access_load(array_slot(object, (size_t)i)));
    FOR_EACH_INSTANCE_FIELD(field, class) {
        if (field->type == 'L')
            visit_reference(walk, JVMTI_HEAP_REFERENCE_FIELD, index_of(class, field), snapshot_load(object, field));
    }
}

// The kinds of root that come with details about a frame are reported as "other".
static void follow_from(Walk *walk, Snapshot *snapshot, Object *start) {
    if (start)
        id_index_add(&walk->reached, (uintptr_t)start);
    else
        snapshot_take_roots(snapshot);
    for (size_t i = 0; i < snapshot->roots.count; i++) {
        const SnapshotRoot *root = &snapshot->roots.items[i];
        visit_reference(walk, root->global ? JVMTI_HEAP_REFERENCE_JNI_GLOBAL : JVMTI_HEAP_REFERENCE_OTHER, -1,
                        root->object);
    }
    for (size_t number = 1; number <= walk->reached.count && !walk->is_aborted; number++)
        follow(walk, (Object *)walk->reached.ids[number]);
}

static jvmtiError walk_heap(jvmtiEnv *env, Walk walk, jclass only, bool follows, jobject start) {
    ENTER_JVMTI();
    REQUIRE(can_tag_objects);
    const jvmtiHeapCallbacks *callbacks = walk.callbacks;
    CHECK(callbacks, NULL_POINTER);
    CHECK(!only || is_instance(only, known_class.Class), INVALID_CLASS);
    CHECK(!callbacks->primitive_field_callback && !callbacks->array_primitive_value_callback &&
              !callbacks->string_primitive_value_callback,
          NOT_AVAILABLE);
    walk.only = class_of_mirror(only);
    tags_start_sweeper(thread);
    Snapshot snapshot = {0};
    safepoint_stop_world(thread, "HeapWalk");
    if (follows) {
        follow_from(&walk, &snapshot, handle_get(start));
    } else {
        snapshot_take(&snapshot, false);
        for (size_t number = 1; number <= snapshot.objects.count; number++)
            visit_object(&walk, snapshot_object(&snapshot, number));
    }
    safepoint_resume_world();
    snapshot_release(&snapshot);
    id_index_release(&walk.reached);
    return JVMTI_ERROR_NONE;
}

static jvmtiError follow_references(jvmtiEnv *env, jint filter, jclass only, jobject start,
                                    const jvmtiHeapCallbacks *callbacks, const void *data) {
    return walk_heap(env, (Walk){environment_of(env), filter, .callbacks = callbacks, .data = (void *)data}, only, true,
                     start);
}

static jvmtiError iterate(jvmtiEnv *env, jint filter, jclass only, const jvmtiHeapCallbacks *callbacks,
                          const void *data) {
    return walk_heap(env, (Walk){environment_of(env), filter, .callbacks = callbacks, .data = (void *)data}, only,
                     false, NULL);
}

void jvmti_add_heap(JvmtiFunctions *table) {
    table->GetObjectSize = get_size;
    table->GetObjectHashCode = get_hash;
    table->ForceGarbageCollection = collect;
    table->FollowReferences = follow_references;
    table->IterateThroughHeap = iterate;
}
