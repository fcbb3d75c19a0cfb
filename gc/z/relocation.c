#include "gc/z/relocation.h"

#include "gc/heap/memory.h"
#include "gc/heap/watch.h"
#include "gc/schedule/workers.h"
#include "gc/z/remembered.h"

// An entry has the new place above this many bits, and the old one plus one in them, both counted in words.
enum { KEY_BITS = 20 };

// Open addressing. Threads that race for an object each copy it, and the copy whose entry gets in counts. A search
// needs no lock. Copying holds the lock as a reader, so that the page is neither compacted nor freed meanwhile.
typedef struct {
    pthread_rwlock_t lock;
    Region *page;
    unsigned age;
    bool is_pinned;    // It has left the relocation set again.
    bool is_compacted; // Its objects have slid in place, and it stays in use.
    unsigned size_shift;
    uint64_t entries[];
} Table;

static struct {
    Table **by_page;
    VECTOR(Table *) all;
    size_t next;
} sets[GENERATION_COUNT];

static CopyTarget targets[AGE_OLD + 1];

void relocation_initialize(void) {
    for (Generation generation = YOUNG; generation <= OLD; generation++)
        sets[generation].by_page = memory_reserve_table(regions->reserved_count * sizeof(Table *));
    for (unsigned age = 0; age <= AGE_OLD; age++) targets[age].age = age;
}

void relocation_close_targets(Generation generation) {
    assert(gc_is_paused());
    for (unsigned age = 0; age <= AGE_OLD; age++)
        if ((age == AGE_OLD) == (generation == OLD)) targets[age].region = NULL;
}

// ---- Tables ----

void relocation_add_page(Generation generation, Region *page, size_t object_count, unsigned age) {
    assert(page->kind == REGION_REGULAR && object_count > 0 && !sets[generation].by_page[page->index]);
    size_t size = next_power_of_two(object_count * 3 / 2 + 1);
    Table *table = allocate_zeroed(1, sizeof(Table) + size * sizeof(uint64_t));
    *table = (Table){PTHREAD_RWLOCK_INITIALIZER, page, age, .size_shift = (unsigned)__builtin_ctzl(size)};
    VECTOR_PUSH(&sets[generation].all, table);
    STORE_RELEASE(&sets[generation].by_page[page->index], table);
}

void relocation_drop_tables(Generation generation) {
    while (sets[generation].all.count > 0) {
        AUTO_FREE Table *table = sets[generation].all.items[--sets[generation].all.count];
        STORE_RELAXED(&sets[generation].by_page[table->page->index], NULL);
    }
}

static uint64_t key_of(const Object *object) {
    return ((uintptr_t)object & (regions->region_size - 1)) / OBJECT_ALIGNMENT + 1;
}

// The entry for the object, or the empty one that it would get.
static uint64_t *find_entry(Table *table, const Object *object) {
    uint64_t key = key_of(object), mask = ((uint64_t)1 << table->size_shift) - 1;
    for (uint64_t index = key * HASH_MULTIPLIER >> (64 - table->size_shift);; index = (index + 1) & mask) {
        uint64_t entry = LOAD_RELAXED(&table->entries[index]);
        if (!entry || entry % ((uint64_t)1 << KEY_BITS) == key) return &table->entries[index];
    }
}

// The search may have ended at an empty entry that another object has got since.
static Object *find(Table *table, const Object *object) {
    uint64_t entry = LOAD_ACQUIRE(find_entry(table, object));
    bool matches = entry % ((uint64_t)1 << KEY_BITS) == key_of(object);
    return matches ? (Object *)(regions->base + (entry >> KEY_BITS) * OBJECT_ALIGNMENT) : NULL;
}

// ---- Moving ----

// Returns false if another thread's copy was first.
static bool publish(Table *table, const Object *object, const char *place) {
    uint64_t entry = (uint64_t)(place - regions->base) / OBJECT_ALIGNMENT << KEY_BITS | key_of(object);
    while (!COMPARE_AND_SWAP(find_entry(table, object), &(uint64_t){0}, entry))
        if (find(table, object)) return false;
    return true;
}

// A copy that comes second is never referred to, and is garbage.
static void move(Table *table, Object *object, size_t size, char *place) {
    memmove(place, object, size);
    if (publish(table, object, place) && table->age == AGE_OLD) remembered_add_object((Object *)place);
}

static Object *new_place(const Object *object, void *table) { return find(table, object); }

// Under the writer's lock. No thread has the address of an object that has yet to move. What is left of the page then
// takes further copies.
static void compact_in_place(Table *table) {
    assert(!table->is_compacted && !table->is_pinned);
    Region *page = table->page;
    char *top = page->space.start;
    remembered_forget_all(page);
    region_heap_set_age(&z.heap, page, table->age);
    WALK_MARKED(object, &regions->bitmap, region_objects(page)) {
        if (find(table, (Object *)object)) continue;
        move(table, (Object *)object, (size_t)(object_end - object), top);
        top += object_end - object;
    }
    if (UNLIKELY(watch_is_on)) watch_moved(region_objects(page), true, new_place, table);
    region_clear_marks(page);
    space_set_top(&page->space, top);
    table->is_compacted = true;
    STORE_RELEASE(&targets[table->age].region, page);
}

// Under a reader's lock. Returns false if there is no room for the copy.
static bool try_copy(Table *table, Object *object) {
    if (find(table, object)) return true;
    assert(bitmap_test(&regions->bitmap, object));
    size_t size = object_size(object);
    char *place = region_heap_allocate_copy(&z.heap, &targets[table->age], size);
    if (place) move(table, object, size, place);
    return place != NULL;
}

// ---- The collector's part ----

void relocation_keep_page(Generation generation, Region *page, unsigned age) {
    if (generation == YOUNG) region_heap_set_age(&z.heap, page, age);
    if (generation == YOUNG && age == AGE_OLD)
        WALK_MARKED(object, &regions->bitmap, region_contents(page)) remembered_add_object((Object *)object);
    region_clear_marks(page);
}

void relocation_spare_pinned(Generation generation) {
    Pins pins = pins_gather();
    for (size_t i = 0; i < pins.count; i++) {
        Table **table = &sets[generation].by_page[region_index_of(regions, pins.arrays[i])];
        if (*table) (*table)->is_pinned = true;
        *table = NULL;
    }
}

static bool try_copy_all(Table *table) {
    if (table->is_compacted) return false;
    WALK_MARKED(object, &regions->bitmap, region_objects(table->page)) {
        if (!try_copy(table, (Object *)object)) return false;
    }
    return true;
}

static void relocate_page(Generation generation, Table *table) {
    Region *page = table->page;
    if (table->is_pinned) return relocation_keep_page(generation, page, table->age);
    pthread_rwlock_rdlock(&table->lock);
    bool is_empty = try_copy_all(table);
    pthread_rwlock_unlock(&table->lock);

    pthread_rwlock_wrlock(&table->lock); // This also waits for the barriers that are still reading the page.
    if (!is_empty && !table->is_compacted) compact_in_place(table);
    pthread_rwlock_unlock(&table->lock);
    if (table->is_compacted) return;
    if (UNLIKELY(watch_is_on)) watch_moved(region_objects(page), false, new_place, table);
    region_clear_marks(page);
    if (region_heap_is_old(&z.heap, page->space.start)) remembered_forget_all(page);
    region_heap_free(&z.heap, page);
    allocator_wake_stalled(&z.allocator);
}

static void relocate_pages(UNUSED unsigned worker, void *context) {
    Generation generation = *(Generation *)context;
    for (size_t i; (i = workers_claim(&sets[generation].next)) < sets[generation].all.count;)
        relocate_page(generation, sets[generation].all.items[i]);
}

void relocation_run(Generation generation) {
    sets[generation].next = 0;
    workers_run((unsigned)gc_options.conc_gc_threads, relocate_pages, &generation);
}

// ---- The barriers' part ----

static Table *table_of(Generation generation, const Object *object) {
    return LOAD_ACQUIRE(&sets[generation].by_page[region_index_of(regions, object)]);
}

// A barrier waits only where a page is compacted in place, and the log says so.
static NOINLINE void relocate(Table *table, Object *object) {
    if (pthread_rwlock_tryrdlock(&table->lock) == 0) {
        try_copy(table, object);
        pthread_rwlock_unlock(&table->lock);
    }
    if (find(table, object)) return;
    int64_t start = clock_monotonic();
    pthread_rwlock_wrlock(&table->lock);
    if (!try_copy(table, object)) compact_in_place(table);
    pthread_rwlock_unlock(&table->lock);
    events_emit_stall(STALL_FOR_RELOCATION, start);
}

static Object *forward(Table *table, Object *object) {
    Object *moved = find(table, object);
    if (LIKELY(moved)) return moved;
    relocate(table, object);
    return find(table, object);
}

Object *relocation_forward(Generation generation, Object *object) {
    Table *table = table_of(generation, object);
    return table ? forward(table, object) : object;
}

// A page may have both tables, from an old life and then a young one. A reference from the young life is later than the
// old generation's swap.
ALWAYS_INLINE Table *table_for(uintptr_t bits) {
    Object *object = coloured_address(bits);
    Table *table = object && colours_are_bad_in(bits, OLD) ? table_of(OLD, object) : NULL;
    return object && !table && colours_are_bad_in(bits, YOUNG) ? table_of(YOUNG, object) : table;
}

Object *relocation_remap(uintptr_t bits) {
    Table *table = table_for(bits);
    return table ? forward(table, coloured_address(bits)) : coloured_address(bits);
}

Object *relocation_look_up(uintptr_t bits) {
    Table *table = table_for(bits);
    Object *moved = table ? find(table, coloured_address(bits)) : NULL;
    return moved ? moved : coloured_address(bits);
}
