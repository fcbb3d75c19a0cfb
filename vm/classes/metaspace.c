// Handing out and counting the memory of classes, and collecting when too much of it may be garbage.
//
// A dead class may hold megabytes here and only a few words in the heap, so a full heap is no signal to wait for.
// Permanent classes can never be garbage, so only the others count towards the threshold that starts a collection.
//
// The boot loader's permanent classes are outside the sums and the limit. HotSpot has most of them in its shared
// archive, outside Metaspace, so a limit that was chosen for HotSpot leaves no room for them. They cannot leak.
#include "vm/classes/metaspace.h"

#include "support/prefault.h"
#include "vm/classes/construction.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/recent_roots.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"

// HotSpot's default MetaspaceSize.
#define LOWEST_THRESHOLD (21 * MB)

// How far translated code may take Metaspace past its limit, so that a program can run its handler for the error.
#define CODE_ALLOWANCE MB
#define PREFAULT_STEP (512 * KB)

static ArenaAccount boot, permanent, unloadable;
static size_t threshold = LOWEST_THRESHOLD;

// Threads that find Metaspace full together need only one collection.
static pthread_mutex_t collection_lock = PTHREAD_MUTEX_INITIALIZER;

HeapUsage metaspace_usage(void) {
    size_t used = LOAD_RELAXED(&permanent.used) + LOAD_RELAXED(&unloadable.used);
    size_t reserved = LOAD_RELAXED(&permanent.reserved) + LOAD_RELAXED(&unloadable.reserved);
    return (HeapUsage){MIN(used, reserved), reserved, MAX(options.max_metaspace_size, reserved)};
}

// ---- Making room. ----

static bool is_within_limit(size_t size) {
    return metaspace_usage().committed + size <= options.max_metaspace_size && !shape_space_is_full();
}

static bool is_collection_due(size_t size) {
    return LOAD_RELAXED(&unloadable.reserved) > LOAD_RELAXED(&threshold) || !is_within_limit(size);
}

// Doubling keeps the collections few for a program that loads many classes and keeps them.
void metaspace_reset_threshold(void) {
    STORE_RELAXED(&threshold, MAX(LOWEST_THRESHOLD, 2 * LOAD_RELAXED(&unloadable.reserved)));
}

static bool make_room(Thread *thread, size_t size) {
    if (LIKELY(!is_collection_due(size))) return true;
    if (LOAD_RELAXED(&unloadable.reserved) == 0) return false; // No collection could help.
    safepoint_lock(thread, &collection_lock);
    if (is_collection_due(size)) gc_collect(&thread->mutator, GC_CAUSE_METADATA_THRESHOLD);
    if (!is_within_limit(size)) gc_collect(&thread->mutator, GC_CAUSE_METADATA_CLEAR_SOFT);
    metaspace_reset_threshold(); // Not every collector unloads classes.
    bool has_room = is_within_limit(size);
    pthread_mutex_unlock(&collection_lock);
    return has_room;
}

static bool is_past_allowance(void) {
    return metaspace_usage().committed > options.max_metaspace_size + CODE_ALLOWANCE;
}

bool metaspace_has_limit(const Class *class) {
    return UNLIKELY(options.max_metaspace_size < SIZE_MAX - CODE_ALLOWANCE) && class->arena.account != &boot;
}

bool metaspace_make_room_for_code(Thread *thread, const Class *class) {
    if (!metaspace_has_limit(class)) return true;
    if (is_past_allowance()) make_room(thread, 0);
    if (!is_past_allowance()) return true;
    return throw_out_of_memory(thread, OUT_OF_METASPACE);
}

// ---- A class's memory. ----

// Classes come in runs, above all at start-up, and each takes fresh pages.
static void prefault_for_more_classes(void) {
    static size_t next;
    size_t total =
        LOAD_RELAXED(&boot.reserved) + LOAD_RELAXED(&permanent.reserved) + LOAD_RELAXED(&unloadable.reserved);
    if (total < LOAD_RELAXED(&next)) return;
    STORE_RELAXED(&next, total + PREFAULT_STEP);
    prefault_c_heap(3 * PREFAULT_STEP);
}

Class *class_new(Thread *thread, Loader *loader, bool is_permanent, Arena *arena) {
    ArenaAccount *account = !is_permanent ? &unloadable : loader == &boot_loader ? &boot : &permanent;
    bool has_room = account == &boot || make_room(thread, SHAPE_CELL_SIZE + arena->reserved);
    Class *class = has_room ? (Class *)shape_allocate() : NULL;
    if (!class) {
        arena_release(arena);
        return throw_out_of_memory(thread, OUT_OF_METASPACE);
    }
    prefault_for_more_classes();
    class->loader = loader;
    class->is_permanent = is_permanent;
    class->type = 'L';
    class->display_index = DISPLAY_SIZE;
    class->arena = *arena;
    arena_charge(&class->arena, account);
    arena_account_add(account, SHAPE_CELL_SIZE, SHAPE_CELL_SIZE);
    return class;
}

void class_free(Class *class) {
    assert(class->is_dead || !class->next);
    recent_roots_move(&class->mirror, NULL, ROOT_CLASS);
    recent_roots_move(&class->constants, NULL, ROOT_CLASS);
    class_release_selectors(class);
    if (class->file) classfile_release_symbols(class->file);
    symbol_release(class->name);
    symbol_release(class->package);
    arena_account_add(class->arena.account, -SHAPE_CELL_SIZE, -SHAPE_CELL_SIZE);
    arena_release(&class->arena);
    shape_free(&class->shape);
}
