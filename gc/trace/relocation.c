#include "gc/trace/relocation.h"

#include "gc/heap/memory.h"
#include "gc/heap/walk.h"
#include "gc/heap/watch.h"
#include "gc/schedule/workers.h"

// An entry has the new place above this many bits, and the old one plus one in them, both counted in words.
enum { KEY_BITS = 20 };

// Open addressing. Threads that race for an object each copy it, and the copy whose entry gets in counts. A search
// needs no lock. Copying holds the lock as a reader, so that the page is neither compacted nor freed meanwhile.
typedef struct ForwardingTable {
    pthread_rwlock_t lock;
    const RelocationSet *set;
    Region *page;
    unsigned age;
    enum Fate { UNDECIDED, KEPT, MOVING } fate; // Whoever first needs to know decides it, once.
    bool is_compacted;                          // Its objects have slid in place, and it stays in use.
    unsigned size_shift;
    uint64_t entries[];
} Table;

static RegionHeap *heap_of(const RelocationSet *set) { return set->allocator->heap; }

void relocation_initialize(RelocationSet *set) {
    set->by_page = memory_reserve_table(heap_of(set)->regions.reserved_count * sizeof(Table *));
}

// ---- Tables ----

void relocation_add_page(RelocationSet *set, Region *page, size_t object_count, unsigned age) {
    assert(page->kind == REGION_REGULAR && object_count > 0 && !set->by_page[page->index]);
    size_t size = next_power_of_two(object_count * 3 / 2 + 1);
    Table *table = allocate_zeroed(1, sizeof(Table) + size * sizeof(uint64_t));
    *table = (Table){PTHREAD_RWLOCK_INITIALIZER, set, page, age, .size_shift = (unsigned)__builtin_ctzl(size)};
    VECTOR_PUSH(&set->tables, table);
    STORE_RELEASE(&set->by_page[page->index], table);
}

void relocation_drop_tables(RelocationSet *set) {
    while (set->tables.count > 0) {
        AUTO_FREE Table *table = set->tables.items[--set->tables.count];
        STORE_RELAXED(&set->by_page[table->page->index], NULL);
    }
}

static Table *table_of(const RelocationSet *set, const Object *object) {
    return LOAD_ACQUIRE(&set->by_page[region_index_of(&heap_of(set)->regions, object)]);
}

static enum Fate decide(Table *table, enum Fate wanted) {
    enum Fate fate = LOAD_ACQUIRE(&table->fate);
    return fate == UNDECIDED && COMPARE_AND_SWAP(&table->fate, &fate, wanted) ? wanted : fate;
}

static uint64_t key_of(const Table *table, const Object *object) {
    return (uint64_t)((const char *)object - table->page->space.start) / OBJECT_ALIGNMENT + 1;
}

// The entry for the object, or the empty one that it would get.
static uint64_t *find_entry(Table *table, const Object *object) {
    uint64_t key = key_of(table, object), mask = ((uint64_t)1 << table->size_shift) - 1;
    for (uint64_t index = key * HASH_MULTIPLIER >> (64 - table->size_shift);; index = (index + 1) & mask) {
        uint64_t entry = LOAD_RELAXED(&table->entries[index]);
        if (!entry || entry % ((uint64_t)1 << KEY_BITS) == key) return &table->entries[index];
    }
}

// The search may have ended at an empty entry that another object has got since.
static Object *find(Table *table, const Object *object) {
    uint64_t entry = LOAD_ACQUIRE(find_entry(table, object));
    bool matches = entry % ((uint64_t)1 << KEY_BITS) == key_of(table, object);
    return matches ? (Object *)(gc_heap.start + (entry >> KEY_BITS) * OBJECT_ALIGNMENT) : NULL;
}

// ---- Moving ----

// Returns false if another thread's copy was first.
static bool publish(Table *table, const Object *object, const char *place) {
    uint64_t entry = (uint64_t)(place - gc_heap.start) / OBJECT_ALIGNMENT << KEY_BITS | key_of(table, object);
    while (!COMPARE_AND_SWAP(find_entry(table, object), &(uint64_t){0}, entry))
        if (find(table, object)) return false;
    return true;
}

// A copy that comes second is never referred to, and is garbage.
static void move(Table *table, Object *object, size_t size, char *place) {
    memmove(place, object, size);
    if (publish(table, object, place) && table->set->arrived) table->set->arrived((Object *)place, table->age);
}

static Object *new_place(const Object *object, void *table) { return find(table, object); }

// Under the writer's lock. No thread has the address of an object that has yet to move. What is left of the page then
// takes further copies.
static void compact_in_place(Table *table) {
    assert(!table->is_compacted && table->fate == MOVING);
    Region *page = table->page;
    char *top = page->space.start;
    if (table->set->vacated) table->set->vacated(page);
    region_heap_set_age(heap_of(table->set), page, table->age);
    WALK_MARKED(object, &page->table->bitmap, region_objects(page)) {
        if (find(table, (Object *)object)) continue;
        move(table, (Object *)object, (size_t)(object_end - object), top);
        top += object_end - object;
    }
    if (UNLIKELY(watch_is_on)) watch_moved(region_objects(page), true, new_place, table);
    region_clear_marks(page);
    space_set_top(&page->space, top);
    table->is_compacted = true;
    STORE_RELEASE(&table->set->targets[table->age].region, page);
}

// Under a reader's lock. Returns false if there is no room for the copy.
static bool try_copy(Table *table, Object *object) {
    if (find(table, object)) return true;
    assert(bitmap_test(&table->page->table->bitmap, object));
    size_t size = object_size(object);
    char *place = region_heap_allocate_copy(heap_of(table->set), &table->set->targets[table->age], size);
    if (place) move(table, object, size, place);
    return place != NULL;
}

// ---- The collector's part ----

void relocation_keep_page(const RelocationSet *set, Region *page, unsigned age) {
    if (set->kept) set->kept(page, age);
    region_clear_marks(page);
}

void relocation_spare(const RelocationSet *set, const Object *array) {
    Table *table = table_of(set, array);
    if (table) decide(table, KEPT);
    assert(!table || table->fate == KEPT);
}

static bool try_copy_all(Table *table) {
    if (table->is_compacted) return false;
    WALK_MARKED(object, &table->page->table->bitmap, region_objects(table->page)) {
        if (!try_copy(table, (Object *)object)) return false;
    }
    return true;
}

static void relocate_page(size_t index, void *context) {
    const RelocationSet *set = context;
    Table *table = set->tables.items[index];
    Region *page = table->page;
    if (decide(table, MOVING) == KEPT) return relocation_keep_page(set, page, table->age);
    pthread_rwlock_rdlock(&table->lock);
    bool is_empty = try_copy_all(table);
    pthread_rwlock_unlock(&table->lock);

    pthread_rwlock_wrlock(&table->lock); // This also waits for the barriers that are still reading the page.
    if (!is_empty && !table->is_compacted) compact_in_place(table);
    pthread_rwlock_unlock(&table->lock);
    if (table->is_compacted) return;
    if (UNLIKELY(watch_is_on)) watch_moved(region_objects(page), false, new_place, table);
    region_clear_marks(page);
    if (set->vacated) set->vacated(page);
    region_heap_free(heap_of(set), page);
    allocator_wake_stalled(set->allocator);
}

size_t relocation_run(RelocationSet *set) {
    assert(!set->is_too_early);
    size_t weight = heap_of(set)->regions.region_size / MOVED_BYTES_PER_UNIT, kept = 0;
    workers_for_each((unsigned)gc_options.conc_gc_threads, set->tables.count, weight, relocate_page, set);
    for (size_t i = 0; i < set->tables.count; i++) kept += set->tables.items[i]->fate == KEPT;
    return kept;
}

// ---- The barriers' part ----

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

Object *relocation_forward(const RelocationSet *set, Object *object) {
    Table *table = table_of(set, object);
    if (!table) return object;
    Object *moved = find(table, object);
    if (LIKELY(moved)) return moved;
    if (decide(table, LOAD_ACQUIRE(&set->is_too_early) ? KEPT : MOVING) == KEPT) return object;
    relocate(table, object);
    return find(table, object);
}

Object *relocation_look_up(const RelocationSet *set, Object *object) {
    Table *table = table_of(set, object);
    Object *moved = table ? find(table, object) : NULL;
    return moved ? moved : object;
}
