// Only the adjusting of pointers reads objects one by one. The other phases work from the bitmap, and no phase reads a
// dead object.
#include "gc/trace/compactor.h"

#include <sched.h>

#include "gc/heap/card_table.h"
#include "gc/heap/memory.h"
#include "gc/heap/slots.h"
#include "gc/heap/walk.h"
#include "gc/heap/watch.h"
#include "gc/schedule/workers.h"
#include "support/prefault.h"

#define CHUNK_SIZE (32 * KB)

// Workers take this many chunks at a time, where the order does not matter.
enum { CHUNKS_PER_CLAIM = 16 };

typedef struct Chunk {
    Range bounds;
    Range objects; // From the first object that starts in it to the end of the last. Dead memory may be at both ends.
    bool ends_range, is_pinned, moved;
    size_t live;
    char *destination;
} Chunk;

typedef void ChunkTask(Compactor *compactor, Chunk *chunk);

typedef struct {
    Compactor *compactor;
    ChunkTask *task, *next_task; // The second, if any, finds the claimed chunks still in the cache.
} Phase;

static void run_chunks(size_t claim, void *context) {
    const Phase *phase = context;
    Compactor *compactor = phase->compactor;
    Chunk *first = compactor->chunks.items + claim * CHUNKS_PER_CLAIM;
    Chunk *end = MIN(first + CHUNKS_PER_CLAIM, compactor->chunks.items + compactor->chunks.count);
    for (Chunk *chunk = first; chunk < end; chunk++) phase->task(compactor, chunk);
    for (Chunk *chunk = first; chunk < end && phase->next_task; chunk++) phase->next_task(compactor, chunk);
}

// Every phase reads the chunks' marks.
static void run_phase(Phase phase) {
    const Compactor *compactor = phase.compactor;
    size_t claims = align_up(compactor->chunks.count, CHUNKS_PER_CLAIM) / CHUNKS_PER_CLAIM;
    workers_for_each(compactor->worker_count, claims, CHUNKS_PER_CLAIM * compactor->chunk_size / MARKED_BYTES_PER_UNIT,
                     run_chunks, &phase);
}

static void for_each_chunk(Compactor *compactor, ChunkTask *task) { run_phase((Phase){compactor, task, NULL}); }

void compactor_initialize(Compactor *compactor, Bitmap *bitmap, unsigned worker_count) {
    size_t table_size = range_size(gc_heap) / BITMAP_CELL_SPAN * sizeof(char *);
    *compactor = (Compactor){bitmap, worker_count, .cell_destinations = memory_reserve_side_table(table_size),
                             .chunk_size = CHUNK_SIZE, .pin_span = CHUNK_SIZE};
    memory_prefer_huge_pages(compactor->cell_destinations, table_size);
}

void compactor_prepare(const Compactor *compactor, Range range) {
    const Bitmap *bitmap = compactor->bitmap;
    size_t first = bitmap_index(bitmap, range.start) / BITMAP_CELL_BITS;
    size_t end = bitmap_index(bitmap, range.end) / BITMAP_CELL_BITS;
    prefault_soon((char *)&bitmap->cells[first], (char *)&bitmap->cells[end]);
    prefault_soon((char *)&compactor->cell_destinations[first], (char *)&compactor->cell_destinations[end]);
    prefault_soon((char *)card_words_back((uintptr_t)range.start), (char *)card_words_back((uintptr_t)range.end));
}

void compactor_add(Compactor *compactor, Range range) {
    assert(gc_is_paused() && (uintptr_t)range.start % compactor->chunk_size == 0);
    for (char *start = range.start; start < range.end; start += compactor->chunk_size) {
        char *end = MIN(start + compactor->chunk_size, range.end);
        VECTOR_PUSH(&compactor->chunks, (Chunk){.bounds = {start, end}, .ends_range = end == range.end});
    }
}

// ---- Computing addresses ----

// The first place from a card's start on that is not inside a live object.
static char *boundary_at(const Compactor *compactor, char *card) {
    if (!bitmap_test(compactor->bitmap, card)) return card;
    Object *covering = card_table_first_object(card);
    return (char *)covering == card ? card : (char *)covering + object_size(covering);
}

static void measure_chunk(Compactor *compactor, Chunk *chunk) {
    chunk->objects.start = boundary_at(compactor, chunk->bounds.start);
    chunk->objects.end = chunk->ends_range ? chunk->bounds.end : boundary_at(compactor, chunk->bounds.end);
    chunk->live = bitmap_count(compactor->bitmap, chunk->objects.start, chunk->objects.end);
}

// The objects of a chunk close up as they move. For a pinned array to stay, so must the dead memory in front of it:
// that becomes fillers, which are marked as live.
static void pin_chunks(Compactor *compactor) {
    Bitmap *bitmap = compactor->bitmap;
    Chunk *chunk = compactor->chunks.items, *end = chunk + compactor->chunks.count;
    Pins pins = pins_gather();
    for (size_t i = 0; i < pins.count; i++) {
        char *array = (char *)pins.arrays[i];
        char *start = bitmap->base + align_down((size_t)(array - bitmap->base), compactor->pin_span);
        assert(bitmap_test(bitmap, array));
        for (Range dead = {.end = start}; (dead.start = bitmap_find(bitmap, false, dead.end, array)) < array;) {
            dead.end = bitmap_find(bitmap, true, dead.start, array);
            space_poison(dead);
            space_fill(dead);
            bitmap_set(bitmap, dead.start, range_size(dead));
        }
        for (; chunk < end && chunk->bounds.start <= array; chunk++) chunk->is_pinned = chunk->bounds.start >= start;
    }
}

void compactor_place(Compactor *compactor, Placer *place, void *context) {
    pin_chunks(compactor);
    for_each_chunk(compactor, measure_chunk);
    workers_count(compactor->chunks.count);
    compactor->dense_end = NULL;
    for (Chunk *chunk = compactor->chunks.items; chunk < compactor->chunks.items + compactor->chunks.count; chunk++) {
        if (chunk->live == 0) continue;
        chunk->destination = place(chunk->objects.start, chunk->live, chunk->is_pinned, context);
        assert(chunk->is_pinned ? chunk->destination == chunk->objects.start
                                : chunk->destination <= chunk->objects.start);
        memory_commit_heap(chunk->destination, chunk->destination + chunk->live);
        bool stays = chunk->destination == chunk->objects.start && chunk->live == range_size(chunk->objects);
        if (!stays && !compactor->dense_end) compactor->dense_end = chunk->objects.start;
    }
    if (!compactor->dense_end) compactor->dense_end = (char *)UINTPTR_MAX;
}

// The first cell may start with the end of an object from an earlier chunk, whose marks are counted and taken off
// again.
static void address_chunk(Compactor *compactor, Chunk *chunk) {
    if (chunk->live == 0) return;
    const Bitmap *bitmap = compactor->bitmap;
    char *address = (char *)align_down((uintptr_t)chunk->objects.start, BITMAP_CELL_SPAN);
    char *destination = chunk->destination - bitmap_count(bitmap, address, chunk->objects.start);
    for (; address < chunk->bounds.end; address += BITMAP_CELL_SPAN) {
        size_t cell = bitmap_index(bitmap, address) / BITMAP_CELL_BITS;
        compactor->cell_destinations[cell] = destination;
        destination += (size_t)__builtin_popcountll(bitmap->cells[cell]) * OBJECT_ALIGNMENT;
    }
}

void compactor_compute_addresses(Compactor *compactor) { for_each_chunk(compactor, address_chunk); }

ALWAYS_INLINE char *new_address(const Compactor *compactor, const char *object) {
    assert(bitmap_test(compactor->bitmap, object));
    size_t index = bitmap_index(compactor->bitmap, object), cell = index / BITMAP_CELL_BITS;
    uint64_t marks_below = compactor->bitmap->cells[cell] & (((uint64_t)1 << (index % BITMAP_CELL_BITS)) - 1);
    return compactor->cell_destinations[cell] + (size_t)__builtin_popcountll(marks_below) * OBJECT_ALIGNMENT;
}

// Finds the chunk's next run of live objects, from run->start on.
static bool next_run(const Compactor *compactor, const Chunk *chunk, Range *run) {
    if (chunk->live == 0) return false;
    run->start = bitmap_find(compactor->bitmap, true, run->start, chunk->objects.end);
    run->end = bitmap_find(compactor->bitmap, false, run->start, chunk->objects.end);
    return run->start < run->end;
}

// ---- Adjusting pointers ----

// Null is below the dense prefix's end too.
ALWAYS_INLINE void adjust_slot(bool narrow, HeapSlot *slot, void *context) {
    const Compactor *compactor = context;
    char *object = (char *)slot_read(narrow, slot);
    if ((uintptr_t)object >= (uintptr_t)compactor->dense_end)
        slot_write(narrow, slot, (Object *)new_address(compactor, object));
}

static void adjust_root(Object **root, UNUSED RootKind kind, void *context) {
    *root = (Object *)new_address(context, (char *)*root);
    workers_count(1);
}

ALWAYS_INLINE void adjust_run_as(Compactor *compactor, bool narrow, Range run, char **fetched) {
    char *target = new_address(compactor, run.start);
    bool moves = target != run.start;
    for (char *object = run.start; object < run.end;) {
        walk_prefetch_ahead((Object *)object, fetched);
        const Shape *shape = object_shape((Object *)object);
        size_t size = object_size_as((Object *)object, shape);
        slots_visit(narrow, (Object *)object, shape, adjust_slot, compactor);
        if (moves) card_table_record_object(target, size);
        object += size;
        target += size;
    }
}

static void adjust_chunk(Compactor *compactor, Chunk *chunk) {
    workers_count(chunk->live / TRACED_BYTES_PER_UNIT);
    char *fetched = chunk->objects.start;
    for (Range run = chunk->objects; next_run(compactor, chunk, &run); run.start = run.end)
        slots_are_narrow() ? adjust_run_as(compactor, true, run, &fetched)
                           : adjust_run_as(compactor, false, run, &fetched);
}

typedef struct {
    Compactor *compactor;
    RootScan strong, weak;
} RootAdjustment;

static void adjust_roots(UNUSED unsigned worker, void *context) {
    RootAdjustment *adjustment = context;
    host_share_roots(&adjustment->strong, adjust_root, adjustment->compactor);
    host_share_roots(&adjustment->weak, adjust_root, adjustment->compactor);
}

void compactor_adjust_roots(Compactor *compactor) {
    workers_run(compactor->worker_count, adjust_roots,
                &(RootAdjustment){compactor, {.set = ROOTS_ALL}, {.set = ROOTS_WEAK}});
}

void compactor_adjust_pointers(Compactor *compactor) {
    compactor_adjust_roots(compactor);
    for_each_chunk(compactor, adjust_chunk);
}

// ---- Moving objects ----

// A chunk may land on earlier ones, which other workers have taken but may not have moved yet.
static void await_room(Compactor *compactor, const Chunk *chunk) {
    const Chunk *earliest = compactor->chunks.items + LOAD_ACQUIRE(&compactor->moved_chunks);
    while (earliest < chunk) {
        if (LOAD_ACQUIRE(&earliest->moved))
            earliest++;
        else if (earliest->objects.start >= chunk->destination + chunk->live)
            break;
        else
            sched_yield();
    }
    // Any worker's count is true, so it does not matter whose is kept.
    STORE_RELEASE(&compactor->moved_chunks, (size_t)(earliest - compactor->chunks.items));
}

static void move_chunk(Compactor *compactor, Chunk *chunk) {
    if (chunk->live > 0 && chunk->objects.end > compactor->dense_end) {
        workers_count(chunk->live / MOVED_BYTES_PER_UNIT);
        await_room(compactor, chunk);
        char *target = chunk->destination;
        for (Range run = chunk->objects; next_run(compactor, chunk, &run); run.start = run.end) {
            if (target != run.start) memmove(target, run.start, range_size(run));
            target += range_size(run);
        }
    }
    STORE_RELEASE(&chunk->moved, true);
}

static void clear_chunk(Compactor *compactor, Chunk *chunk) {
    if (chunk->live > 0 || chunk->objects.start > chunk->bounds.start)
        bitmap_clear(compactor->bitmap, chunk->bounds.start, chunk->bounds.end);
}

static Object *new_place(const Object *object, void *context) {
    const Compactor *compactor = context;
    return bitmap_test(compactor->bitmap, object) ? (Object *)new_address(compactor, (const char *)object) : NULL;
}

static void finish(Compactor *compactor) {
    if (UNLIKELY(watch_is_on)) watch_moved(gc_heap, true, new_place, compactor);
    for_each_chunk(compactor, clear_chunk);
    compactor->chunks.count = compactor->moved_chunks = 0;
}

void compactor_move_objects(Compactor *compactor) {
    for_each_chunk(compactor, move_chunk);
    finish(compactor);
}

void compactor_adjust_and_move_objects(Compactor *compactor) {
    run_phase((Phase){compactor, adjust_chunk, move_chunk});
    finish(compactor);
}
