#include "vm/stack/continuation.h"

#include "vm/concurrency/virtual_thread.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/objects/objects.h"

// Its long[] has this, then the words from the stack's end that holds frames, and then those from the end that holds
// slots. All four count words.
typedef struct {
    uint32_t frame_words;
    uint32_t first_slot; // From the entry's first.
    uint32_t first_link;
    uint32_t depth; // In the newest: how far its top frame lies from the entry. Else zero.
} ChunkHeader;

// Two kinds of word cannot just be copied: a reference, and a Frame's pointer to its slots. Each becomes a Link, and
// they form a list. So thawing needs to understand no frame.
typedef struct {
    uint32_t next;  // Zero in the last.
    uint32_t slots; // From the entry's first; zero for the next of the references.
} Link;

enum {
    HEADER_WORDS = sizeof(ChunkHeader) / sizeof(Slot),
    FRAME_WORDS = sizeof(Frame) / sizeof(Slot),
    CHUNK_LIMIT = 256, // A chunk ends with the frame that takes it past so many words.
    // Compiled frames need this much of the stack to be free, and another carrier may have a little less.
    ROOM_TO_THAW = 48 * KB,
    ROOM_TO_FREEZE = ROOM_TO_THAW + 8 * KB,
};

Code thaw_barrier = {.instructions = {{.a = ENTRY_RESULT}, {0}}};

static EntryCounts *counts_of(const Frame *entry) { return (EntryCounts *)&entry->slots[ENTRY_COUNTS]; }
static Object *continuation_of(const Frame *entry) { return entry->slots[ENTRY_CONTINUATION].ref; }
static Object *element_of(Object *array, size_t index) { return access_load(array_slot(array, index)); }
static ChunkHeader *header_of(Object *chunk) { return array_elements(element_of(chunk, CHUNK_WORDS)); }

static bool has_room(const Frame *entry, size_t depth, const Slot *slots_end, size_t room) {
    return (uintptr_t)slots_end + room + depth * sizeof(Slot) <= (uintptr_t)entry;
}

static const Code *entry_code;

void continuation_mark_entry(Thread *thread, bool is_virtual_thread) {
    Frame *entry = thread->frame;
    assert(entry->code->slot_count >= ENTRY_SLOTS);
    if (!LOAD_RELAXED(&entry_code)) STORE_RELAXED(&entry_code, entry->code);
    *counts_of(entry) = (EntryCounts){(int32_t)(thread->monitors_top - thread->monitors), thread->pins};
    entry->slots[ENTRY_FRAME].i = (intptr_t)entry;
    if (is_virtual_thread) thread->mount = entry;
}

// ---- Walking the frames as they lie in memory, where a compiled one counts once whatever it has inlined. ----

typedef struct {
    Slot *at;
    const Frame *run; // The Frame above the run of foreign frames that `at` is in, or NULL if `at` is a Frame.
    Slot *slots_end;  // Where the last frame's slots start.
} Cursor;

// Counts what a chunk needs, or fills it in once it has its arrays.
typedef struct {
    Thread *thread;
    const Frame *entry;
    Cursor start, end;
    uint32_t reference_count, keeper_count;
    Handle chunk;
    uint32_t next_keeper, last_link;
} Freezer;

static Cursor cursor_at_top(const Thread *thread) {
    return (Cursor){(Slot *)thread->frame, NULL, thread->frame->slots + thread->frame->code->slot_count};
}

static bool is_at_end(const Cursor *cursor, const Frame *entry) {
    return !cursor->run && (cursor->at == (Slot *)entry || ((Frame *)cursor->at)->code == &thaw_barrier);
}

static void add_link(Freezer *self, uint32_t word, uint32_t slots) {
    ChunkHeader *header = header_of(handle_get(self->chunk));
    Link *words = (Link *)header;
    *(self->last_link ? &words[self->last_link].next : &header->first_link) = word;
    words[self->last_link = word] = (Link){0, slots};
}

// A chunk that starts inside a run gets a copy of the run's Frame in front, so each starts with a Frame.
static uint32_t word_of(const Freezer *self, const void *address) {
    const Slot *word = address;
    if (word >= self->start.at)
        return HEADER_WORDS + (self->start.run ? FRAME_WORDS : 0) + (uint32_t)(word - self->start.at);
    return HEADER_WORDS + header_of(handle_get(self->chunk))->frame_words + (uint32_t)(word - self->end.slots_end);
}

static void freeze_reference(Object **root, UNUSED RootKind kind, void *context) {
    Freezer *self = context;
    if (self->chunk) {
        access_store(array_slot(handle_get(self->chunk), CHUNK_REFERENCES + self->reference_count), *root);
        add_link(self, word_of(self, root), 0);
    }
    self->reference_count++;
}

static void keep(Freezer *self, Object *keeper) {
    if (self->chunk) access_store(array_slot(handle_get(self->chunk), self->next_keeper++), keeper);
    self->keeper_count++;
}

// Passes one method's frame. Without a Freezer it only moves.
ALWAYS_INLINE void pass_frame(Cursor *cursor, Freezer *self) {
    if (!cursor->run) {
        Frame *frame = (Frame *)cursor->at;
        const Method *method = frame->code->method;
        if (self && self->chunk)
            add_link(self, word_of(self, &frame->slots), (uint32_t)(frame->slots - self->entry->slots));
        if (self && method) frame_visit_slots(frame, cursor->slots_end, freeze_reference, self);
        if (self && method && !method->owner->is_permanent) keep(self, class_mirror(method->owner));
        *cursor = (Cursor){cursor->at + FRAME_WORDS, method ? NULL : frame, frame->slots};
        if (method) return;
    }
    const ForeignFrames *foreign = cursor->run->code->foreign;
    if (self) foreign->visit_frame(cursor->at, freeze_reference, self);
    if (self) keep(self, self->chunk ? foreign->keeper(self->thread, cursor->at) : NULL);
    bool ends_run;
    cursor->at = foreign->pass_frame(cursor->at, &ends_run);
    if (ends_run) cursor->run = NULL;
}

static Pinned pinned_by_counts(const Thread *thread, const Frame *entry) {
    if (thread->pins > counts_of(entry)->pins) return PINNED_ON_PURPOSE;
    bool has_monitors = thread->monitors_top - thread->monitors > counts_of(entry)->monitors;
    return has_monitors && !(jdk->monitors_unmount && entry == thread->mount) ? PINNED_BY_MONITOR : NOT_PINNED;
}

// A method that checks its locking has noted a place in this very thread's stack of monitors.
Frame *continuation_find_entry(const Thread *thread, Pinned *pinned) {
    *pinned = PINNED_BY_NATIVE;
    for (Cursor cursor = cursor_at_top(thread);; pass_frame(&cursor, NULL)) {
        if (cursor.run) continue;
        Frame *frame = (Frame *)cursor.at;
        if (frame == thread->stack_base) return NULL;
        if (frame->code == LOAD_RELAXED(&entry_code) || frame->code == &thaw_barrier) {
            Frame *entry = (Frame *)frame->slots[ENTRY_FRAME].i;
            *pinned = pinned_by_counts(thread, entry);
            return entry;
        }
        if (frame->code->method ? frame->code->checks_locking : !frame->code->foreign) return NULL;
    }
}

// ---- Freezing. ----

static Handle new_array(Thread *thread, Class *class, size_t length) {
    Object *array = array_try_new(thread, class, (int32_t)length);
    return array ? handle_new(thread, array) : array_new(thread, class, (int32_t)length);
}

static Handle new_objects(Thread *thread, size_t length) {
    return new_array(thread, class_array_of(thread, known_class.Object), length);
}

// A run that is cut in two gets a way back to the interpreter on one side, and a Frame on the other.
static void copy_words(const Freezer *self, Slot *to) {
    if (self->start.run) to = mempcpy(to, self->start.run, sizeof(Frame));
    to = mempcpy(to, self->start.at, (size_t)(self->end.at - self->start.at) * sizeof(Slot));
    if (self->end.run) to = mempcpy(to, self->end.run->code->foreign->end_of_run, sizeof(Slot));
    memcpy(to, self->end.slots_end, (size_t)(self->start.slots_end - self->end.slots_end) * sizeof(Slot));
}

// A collection may come between the two walks. It changes references, but not which words are references.
static Handle freeze_chunk(Thread *thread, const Frame *entry, Cursor *cursor) {
    Freezer self = {thread, entry, .start = *cursor, .end = *cursor};
    size_t frame_words, slot_words;
    do {
        pass_frame(&self.end, &self);
        frame_words = (size_t)(self.end.at - self.start.at);
        slot_words = (size_t)(self.start.slots_end - self.end.slots_end);
    } while (!is_at_end(&self.end, entry) && frame_words + slot_words < CHUNK_LIMIT);
    frame_words += (self.start.run ? FRAME_WORDS : 0) + (self.end.run ? 1 : 0);

    Handle words = new_array(thread, class_primitive_array('J'), HEADER_WORDS + frame_words + slot_words);
    self.next_keeper = CHUNK_REFERENCES + self.reference_count;
    if (!words || !(self.chunk = new_objects(thread, self.next_keeper + self.keeper_count))) return NULL;
    array_set(self.chunk, CHUNK_WORDS, words);
    ChunkHeader *header = array_elements(handle_get(words));
    *header = (ChunkHeader){(uint32_t)frame_words, (uint32_t)(self.end.slots_end - entry->slots), 0, 0};
    copy_words(&self, (Slot *)(header + 1));
    if (self.start.run)
        add_link(&self, HEADER_WORDS + offsetof(Frame, slots) / sizeof(Slot),
                 (uint32_t)(cursor->run->slots - entry->slots));
    self.reference_count = 0;
    while (cursor->at != self.end.at && !thread_failed(thread)) pass_frame(cursor, &self);
    return thread_failed(thread) ? NULL : self.chunk;
}

static bool freeze_monitors(Thread *thread, const Frame *entry, Handle chunk, Handle awaited) {
    const HeldMonitor *first = thread->monitors + counts_of(entry)->monitors;
    if (first >= thread->monitors_top && !awaited) return true;
    Handle monitors = new_objects(thread, 1 + 2 * (size_t)MAX(thread->monitors_top - first, 0));
    if (!monitors) return false;
    array_set(chunk, CHUNK_MONITORS, monitors);
    array_set(monitors, 0, awaited);
    for (size_t i = 1; first < thread->monitors_top; first++, i += 2)
        access_store(array_slot(handle_get(monitors), i + first->nested), first->object);
    return true;
}

static Object *frames_of_continuation(Object *continuation) {
    return object_load(continuation, known_field.Continuation_vmFrames);
}

Handle continuation_freeze(Thread *thread, Frame *entry, Handle awaited) {
    const Cursor top = cursor_at_top(thread);
    Cursor cursor = top;
    Handle newest = NULL, oldest = NULL;
    size_t depth = 0;
    while (!is_at_end(&cursor, entry)) {
        Handle chunk = freeze_chunk(thread, entry, &cursor);
        if (!chunk) return NULL;
        if (oldest) array_set(oldest, CHUNK_OLDER, chunk);
        oldest = chunk;
        newest = newest ? newest : chunk;
        depth += header_of(handle_get(chunk))->frame_words;
    }
    depth += (size_t)((Slot *)entry - cursor.at); // What has stayed frozen.
    array_set(oldest, CHUNK_OLDER, handle_new(thread, frames_of_continuation(continuation_of(entry))));
    header_of(handle_get(newest))->depth = (uint32_t)depth;
    return has_room(entry, depth, top.slots_end, ROOM_TO_FREEZE) && freeze_monitors(thread, entry, newest, awaited)
               ? newest
               : NULL;
}

void continuation_suspend(Thread *thread, Frame *entry, Handle frozen) {
    object_store(continuation_of(entry), known_field.Continuation_vmFrames, handle_get(frozen));
    thread->monitors_top = MIN(thread->monitors_top, thread->monitors + counts_of(entry)->monitors);
    thread->frame = entry;
}

// ---- Thawing. ----

static size_t slot_words_of(Object *chunk) {
    return (size_t)array_length(element_of(chunk, CHUNK_WORDS)) - HEADER_WORDS - header_of(chunk)->frame_words;
}

// Returns where the next chunk goes.
static Frame *thaw_chunk(Object *chunk, Frame *top, Slot *entry_slots) {
    const ChunkHeader *header = header_of(chunk);
    const Link *words = (const Link *)header;
    size_t first_slot_word = HEADER_WORDS + header->frame_words, reference = CHUNK_REFERENCES;
    Slot *frames = (Slot *)top, *slots = entry_slots + header->first_slot;
    memcpy(frames, words + HEADER_WORDS, header->frame_words * sizeof(Slot));
    memcpy(slots, words + first_slot_word, slot_words_of(chunk) * sizeof(Slot));
    for (uint32_t word = header->first_link; word; word = words[word].next) {
        Slot *place = word < first_slot_word ? &frames[word - HEADER_WORDS] : &slots[word - first_slot_word];
        *place = words[word].slots ? (Slot){.i = (intptr_t)(entry_slots + words[word].slots)}
                                   : (Slot){.ref = element_of(chunk, reference++)};
    }
    return (Frame *)(frames + header->frame_words);
}

static void thaw_next(Frame *top, Slot *entry_slots) {
    Object *continuation = entry_slots[ENTRY_CONTINUATION].ref, *chunk = frames_of_continuation(continuation);
    Frame *below = thaw_chunk(chunk, top, entry_slots);
    Object *older = element_of(chunk, CHUNK_OLDER);
    object_store(continuation, known_field.Continuation_vmFrames, older);
    assert(older || below == (Frame *)entry_slots[ENTRY_FRAME].i);
    if (older) *below = (Frame){thaw_barrier.instructions, entry_slots, &thaw_barrier};
}

void continuation_thaw_more(Frame *barrier) {
    assert(barrier->code == &thaw_barrier);
    thaw_next(barrier, barrier->slots);
}

static void thaw_monitors(Thread *thread, Object *monitors) {
    for (size_t i = 1; monitors && i < (size_t)array_length(monitors); i += 2) {
        Object *nested = element_of(monitors, i + 1);
        thread_push_monitor(thread, (HeldMonitor){nested ? nested : element_of(monitors, i), nested});
    }
}

bool continuation_resume(Thread *thread) {
    Frame *entry = thread->frame;
    Object *chunk = frames_of_continuation(continuation_of(entry));
    const ChunkHeader *header = header_of(chunk);
    if (!has_room(entry, header->depth, entry->slots + header->first_slot + slot_words_of(chunk), ROOM_TO_THAW))
        return false;
    thaw_monitors(thread, element_of(chunk, CHUNK_MONITORS));
    thread->frame = (Frame *)((Slot *)entry - header->depth);
    thaw_next(thread->frame, entry->slots);
    return true;
}

// ---- Views. ----

// Chunks never change, so this shows a stack that the continuation had, even if another thread resumes it meanwhile.
Thread *view_of_frozen(Thread *thread, Object *continuation) {
    Object *chunk = handle_get(handle_new(thread, frames_of_continuation(continuation)));
    if (!chunk || header_of(chunk)->depth == 0) return NULL;
    Object *monitors = element_of(chunk, CHUNK_MONITORS);
    size_t slot_count = header_of(chunk)->first_slot + slot_words_of(chunk), depth = header_of(chunk)->depth;
    size_t monitor_count = 1 + (monitors ? (size_t)array_length(monitors) / 2 : 0);
    Thread *view =
        allocate_zeroed(1, sizeof(Thread) + (slot_count + depth) * sizeof(Slot) + monitor_count * sizeof(HeldMonitor));
    Slot *slots = (Slot *)(view + 1);
    view->frame = view->stack_base = (Frame *)(slots + slot_count);
    for (; chunk; chunk = element_of(chunk, CHUNK_OLDER)) view->stack_base = thaw_chunk(chunk, view->stack_base, slots);
    view->monitors = (HeldMonitor *)view->stack_base;
    view->monitors_top = view->monitors + 1;
    view->monitors_end = view->monitors + monitor_count;
    thaw_monitors(view, monitors);
    view->wanted_monitor = monitors ? handle_new(thread, element_of(monitors, 0)) : NULL;
    return view;
}

Thread *view_of_unmounted(Thread *thread, Object *virtual) {
    Object *continuation = object_load(virtual, known_field.VirtualThread_cont); // NULL while it is constructed.
    Thread *view = continuation ? view_of_frozen(thread, continuation) : NULL;
    if (!view) return NULL;
    view->object = view->current = virtual;
    view->status = virtual_thread_status(virtual);
    if (view->status == THREAD_RUNNABLE && view->wanted_monitor) view->status = THREAD_BLOCKED;
    return view;
}

const Thread *view_of_carrier(const Thread *target, Thread *view) {
    if (!target->mount) return target;
    *view = (Thread){
        .frame = target->mount,
        .stack_base = target->stack_base,
        .object = target->object,
        .current = target->object,
        .monitors = target->monitors,
        .monitors_top = MIN(target->monitors_top, target->monitors + counts_of(target->mount)->monitors),
        .status = THREAD_WAITING,
        .blocked_count = target->blocked_count,
        .waited_count = target->waited_count,
        .blocked_nanos = target->blocked_nanos,
        .waited_nanos = target->waited_nanos,
        .status_since = target->status_since,
        .cpu_clock = target->cpu_clock,
        .daemon = target->daemon,
    };
    return view;
}
