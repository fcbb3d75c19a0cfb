// Garbage is half of the picture, and no trace finds it. So objects are noted when they are made, and a census reads
// the dead ones too, with care: their references may lead to memory that has been used again.
#include "vm/tools/recorder/program_objects.h"

#include "gc/heap/watch.h"
#include "gc/layout.h"
#include "vm/classes/loader.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/jdk/known.h"
#include "vm/stack/frames.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/recorder/object_note.h"
#include "vm/tools/recorder/recording_file.h"

enum {
    MOST_CENSUSES = 50,
    MOST_ROOTS = 64,
    MOST_EDGES = 1000,
    // A loop that makes garbage must not crowd out the rest. What it keeps is found by the next census anyway.
    MOST_NEW_PER_SITE = 8,
    MOST_NOTED_AT_BIRTH = WATCH_CAPACITY / 2,
};

static uint64_t last_id, censuses, note_count;
static uint64_t unnoted; // New objects since the last census that got no note.
static Map new_by_site;  // From an instruction to how many of its objects were noted since then.

// NULL if there is no room.
static ObjectNote *start_watching(Object *object) {
    if (note_count == WATCH_CAPACITY) return NULL;
    ObjectNote *note = object_note_new(object, ++last_id);
    watch_add(object, note);
    note_count++;
    return note;
}

bool program_objects_are_made_by(const Thread *thread) {
    const Method *method = frames_of(thread).method;
    return method && class_is_programs(method->owner);
}

void program_objects_note_new(const Thread *thread, Object *object) {
    uintptr_t count = (uintptr_t)map_get(&new_by_site, frames_of(thread).ip);
    if (count < MOST_NEW_PER_SITE && note_count < MOST_NOTED_AT_BIRTH) {
        map_put(&new_by_site, frames_of(thread).ip, (void *)(count + 1));
        start_watching(object);
    } else {
        unnoted++;
    }
}

// ---- Changes ----

static int by_mark_order(const void *a, const void *b) {
    uint64_t first = ((const Watched *)a)->mark_order, second = ((const Watched *)b)->mark_order;
    return (first > second) - (first < second);
}

static int by_address(const void *a, const void *b) {
    const Object *first = ((const Watched *)a)->object, *second = ((const Watched *)b)->object;
    return (first > second) - (first < second);
}

// Returns whether the space or the age has changed.
static bool update_place(ObjectNote *note, const Object *object) {
    const char *space = layout_part_of(object).name;
    unsigned age = layout_age_of(object);
    bool has_changed = space != note->space || age != note->age;
    note->space = space;
    note->age = age;
    return has_changed;
}

static void record_change(const Watched *entry) {
    static const char *const ways[] = {[WATCH_STAYED] = "stay", [WATCH_COPIED] = "copy", [WATCH_SLID] = "slide"};
    ObjectNote *note = entry->note;
    if (entry->is_cleared) recording_add("clear", "n", note->id);
    if (entry->is_counted) recording_add("count", "nn", note->id, entry->count);
    if (entry->fate == WATCH_FREED) return recording_add("free", "n", note->id);
    if (update_place(note, entry->object) || entry->fate != WATCH_STAYED)
        recording_add("move", "nsnsn", note->id, ways[entry->fate], (uint64_t)entry->object, note->space,
                      (uint64_t)note->age);
    if (entry->is_unmarked) recording_add("unmark", "n", note->id);
}

void program_objects_record_changes(bool is_settled) {
    Watched entries[WATCH_CAPACITY];
    size_t count = watch_take_changes(entries, is_settled);
    qsort(entries, count, sizeof *entries, by_mark_order);
    for (const Watched *entry = entries; entry < entries + count; entry++) {
        const ObjectNote *note = entry->note;
        if (entry->mark_order && note->is_listed) recording_add("mark", "n", note->id);
    }
    qsort(entries, count, sizeof *entries, by_address);
    for (const Watched *entry = entries; entry < entries + count; entry++) {
        if (((ObjectNote *)entry->note)->is_listed) record_change(entry);
        if (entry->fate != WATCH_FREED) continue;
        object_note_free(entry->note);
        note_count--;
    }
}

// ---- The census ----

typedef struct {
    Object *object;
    ObjectNote *note;
    bool is_intact; // Its references are good.
} Member;

// Those that keep their referent come first.
static const ReferenceStrength tracing_order[] = {STRENGTH_SOFT, STRENGTH_FINAL, STRENGTH_WEAK, STRENGTH_PHANTOM};

typedef struct {
    Snapshot snapshot;
    size_t reached_without[COUNT_OF(tracing_order)]; // The snapshot's size before each strength was followed.
    Member members[WATCH_CAPACITY];
    size_t count, roots, edges;
    bool has_overflowed;
} Census;

static ObjectNote *find(const Census *census, const Object *object, bool by_former_address) {
    for (const Member *member = census->members; member < census->members + census->count; member++) {
        if ((by_former_address ? member->note->former : member->object) == object) return member->note;
    }
    return NULL;
}

static ObjectNote *find_or_add(Census *census, Object *object) {
    ObjectNote *note = find(census, object, false);
    if (note) return note;
    note = start_watching(object);
    if (note) census->members[census->count++] = (Member){object, note, .is_intact = true};
    census->has_overflowed |= !note;
    return note;
}

static bool is_string(const Object *object) { return object_class(object) == known_class.String; }

// A dead object's slot is only compared, and never followed or healed.
static ObjectNote *target_of_dead(const Census *census, const HeapSlot *slot) {
    Object *target;
    bool is_current = access_try_load_as(gc_barriers.set, slot, &target);
    return find(census, target, !is_current);
}

// The strings of the program's own classes are left to their labels.
static ObjectNote *target_of(Census *census, const Member *holder, HeapSlot *slot, bool is_referent) {
    if (!holder->is_intact) return target_of_dead(census, slot);
    Object *target = is_referent ? access_peek_referent(slot) : access_load(slot);
    if (!target) return NULL;
    return holder->note->is_own_class && is_string(target) ? find(census, target, false) : find_or_add(census, target);
}

static void record_edge(Census *census, const ObjectNote *from, const ObjectNote *to, const char *name,
                        const char *strength) {
    census->has_overflowed |= ++census->edges > MOST_EDGES;
    recording_add("edge", "nnss", from->id, to->id, name, strength);
}

static void record_edges(Census *census, const Member *member) {
    const ObjectNote *note = member->note;
    for (const NotedField *field = note->fields.items; field < note->fields.items + note->fields.count; field++) {
        const ObjectNote *target = target_of(census, member, object_slot(member->object, field->offset),
                                             !text_equals(field->strength, "strong"));
        if (target) record_edge(census, note, target, field->name, field->strength);
    }
    for (int32_t i = 0; i < note->element_count && !census->has_overflowed; i++) {
        const ObjectNote *target = target_of(census, member, array_slot(member->object, (size_t)i), false);
        AUTO_FREE char *name = target ? text_format("[%d]", i) : NULL;
        if (target) record_edge(census, note, target, name, "strong");
    }
}

static void trace_by_strength(Census *census) {
    unsigned strengths = 0;
    snapshot_take_roots(&census->snapshot);
    snapshot_trace(&census->snapshot, strengths);
    for (size_t i = 0; i < COUNT_OF(tracing_order); i++) {
        census->reached_without[i] = census->snapshot.objects.count;
        strengths |= 1U << tracing_order[i];
        snapshot_trace(&census->snapshot, strengths);
    }
}

static const char *strength_of(const Census *census, const Object *object) {
    const char *strength = "strong";
    for (size_t i = 0; i < COUNT_OF(tracing_order); i++) {
        if (snapshot_number(&census->snapshot, object) > census->reached_without[i])
            strength = strength_names[tracing_order[i]];
    }
    return strength;
}

// An object that was dead already has the references that it had then.
static void record_member(Census *census, const Member *member) {
    ObjectNote *note = member->note;
    bool is_dead = !snapshot_number(&census->snapshot, member->object), is_unchanged = is_dead && note->was_dead;
    if (member->is_intact) object_note_relabel(note, member->object);
    update_place(note, member->object);
    const char *state = is_unchanged ? "still-dead" : is_dead ? "dead" : strength_of(census, member->object);
    recording_add("object", "nssnnsns", note->id, note->class_name, note->label, note->size, (uint64_t)member->object,
                  note->space, (uint64_t)note->age, state);
    if (!is_unchanged) record_edges(census, member);
    note->is_listed = true;
    note->was_dead = is_dead;
}

static void record_root(Census *census, Object *object, const char *kind, const char *owner, const char *name) {
    const ObjectNote *note = census->has_overflowed ? NULL : find_or_add(census, object);
    census->has_overflowed |= ++census->roots > MOST_ROOTS;
    if (note) recording_add("root", "nsss", note->id, kind, owner, name);
}

// Constant strings are left out.
static void record_statics(Census *census, Object *mirror, const Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!(field->flags & ACC_STATIC) || field->type != 'L') continue;
        Object *value = snapshot_load(mirror, field);
        if (value && !(field->flags & ACC_FINAL && is_string(value)))
            record_root(census, value, "static", class_java_name(class), field_name(field));
    }
}

// So is the empty array that main gets.
static void record_roots(Census *census) {
    const Snapshot *snapshot = &census->snapshot;
    for (const SnapshotRoot *root = snapshot->roots.items; root < snapshot->roots.items + snapshot->roots.count;
         root++) {
        if (!root->method || !class_is_programs(root->method->owner)) continue;
        if (object_class(root->object)->component == known_class.String && array_length(root->object) == 0) continue;
        AUTO_FREE char *method = text_format("%s.%s", class_java_name(root->method->owner), root->method->name);
        record_root(census, root->object, "frame", method, root->variable);
    }
    for (size_t number = 1; number <= snapshot->objects.count; number++) {
        Object *object = snapshot_object(snapshot, number);
        const Class *class = snapshot_mirrored_class(object);
        if (class && class_is_programs(class) && !class->is_hidden) record_statics(census, object, class);
    }
}

// The members are also the queue of a breadth-first search.
static void take_census(void *context) {
    Census *census = context;
    trace_by_strength(census);
    Watched entries[WATCH_CAPACITY];
    census->count = watch_take_changes(entries, false);
    for (size_t i = 0; i < census->count; i++) {
        ObjectNote *note = entries[i].note;
        bool is_intact = snapshot_number(&census->snapshot, entries[i].object) ||
                         (!note->is_listed && note->birth_epoch == watch_epoch());
        census->members[i] = (Member){entries[i].object, note, is_intact};
    }
    record_roots(census);
    for (size_t i = 0; i < census->count && !census->has_overflowed; i++) record_member(census, &census->members[i]);
    for (size_t i = 0; i < census->count; i++) census->members[i].note->former = census->members[i].object;
}

static void give_up(const char *reason) {
    recording_add("objects-end", "s", reason);
    watch_is_on = false;
}

// It may have all its objects from the JDK's methods, and so none that was noted at birth.
static bool program_has_begun(void) {
    for (Thread *thread = safepoint_threads(); thread && last_id == 0; thread = thread->next) {
        FOR_EACH_FRAME_ON_STACK(frame, thread) {
            if (class_is_programs(frame->method->owner)) return true;
        }
    }
    return last_id > 0;
}

void program_objects_record_census(void) {
    if (!program_has_begun()) return;
    if (++censuses > MOST_CENSUSES) return give_up("long");
    SYMBOL_SCOPE();
    size_t start = recording_position();
    AUTO_FREE Census *census = allocate_zeroed(1, sizeof *census);
    bool is_whole = allocation_attempt(take_census, census) && !census->has_overflowed;
    snapshot_release(&census->snapshot);
    if (!is_whole) {
        recording_rewind(start);
        return give_up("many");
    }
    recording_add("census", "n", unnoted);
    unnoted = 0;
    map_release(&new_by_site);
}
