#include "gc/lxr/immix.h"

#include "gc/heap/memory.h"
#include "gc/schedule/workers.h"

enum { COUNT_WORDS_PER_LINE = LINE_SIZE / BYTES_PER_COUNT_BYTE / sizeof(uint64_t), UNITS_PER_BLOCK = 8 };

// A block with fewer free lines is not worth the trip to it.
enum { FEWEST_LINES_TO_RECYCLE = 4 };

Immix immix;

static void set_free_lines(Block *block, size_t count) {
    STORE_RELAXED(&immix.recyclable_lines, immix.recyclable_lines + count - block->free_lines);
    block->free_lines = (uint8_t)count;
}

// A freed block may still stand in the list. It has no free lines there, and so is passed over.
static void reset_block(Region *region) {
    Block *block = block_of(region);
    set_free_lines(block, 0);
    block->is_taken = block->has_counts = block->is_unswept = immix.is_chosen[region->index] = false;
    region->live = 0;
}

void immix_initialize(const GcOptions *options) {
    size_t size = range_size(gc_heap);
    regions_initialize(regions, options, BLOCK_SIZE, reset_block);
    immix.counts.bias = (uintptr_t)memory_reserve_side_table(size / BYTES_PER_COUNT_BYTE);
    memory_prefer_huge_pages((void *)immix.counts.bias, size / BYTES_PER_COUNT_BYTE);
    immix.counts.bias -= (uintptr_t)gc_heap.start / BYTES_PER_COUNT_BYTE;
    immix.blocks = memory_reserve_table(regions->reserved_count * sizeof(Block));
    immix.is_chosen = memory_reserve_table(regions->reserved_count);
    immix.tenants = memory_reserve_side_table(size / LINE_SIZE);
    immix.reuses = memory_reserve_side_table(size / LINE_SIZE * sizeof(uint32_t));
}

// ---- Lines ----

static char *line_start(const Region *block, size_t line) { return block->space.start + line * LINE_SIZE; }
static uint64_t *count_words(const char *line) { return (uint64_t *)count_byte(immix.counts, line); }

// Eight lines at a time. No line has 128 tenants, so adding 127 sets the top bit of just the bytes that are not zero.
// The multiplication then gathers those bits.
static LineSet free_lines_of(const Region *block) {
    const uint64_t *tenants = (const uint64_t *)&immix.tenants[(size_t)(block - regions->all) * LINES_PER_BLOCK];
    const uint64_t ones = 0x0101010101010101, gather = 0x0102040810204080;
    LineSet in_use = 0;
    for (size_t word = LINES_PER_BLOCK / 8; word-- > 0;)
        in_use = in_use << 8 | ((LOAD_ACQUIRE(&tenants[word]) + 127 * ones) >> 7 & ones) * gather >> 56;
    return ~in_use;
}

// Or LINES_PER_BLOCK, if there is none.
static size_t first_line(LineSet lines) {
    uint64_t low = (uint64_t)lines, high = (uint64_t)(lines >> 64);
    return low ? (size_t)__builtin_ctzll(low) : high ? 64 + (size_t)__builtin_ctzll(high) : LINES_PER_BLOCK;
}

static size_t lines_for(size_t size) { return align_up(size, LINE_SIZE) / LINE_SIZE; }

static Range hand_out(Range memory) {
    for (size_t line = line_index(memory.start); immix.counts_reuses && line <= line_index(memory.end - 1); line++)
        immix.reuses[line]++;
    return memory;
}

// ---- Handing memory out ----

static Region *take(Region *region) {
    set_free_lines(block_of(region), 0);
    block_of(region)->is_taken = true;
    VECTOR_PUSH(&immix.taken, region);
    return region;
}

static Region *take_free_block(size_t block_limit) {
    Region *region = regions_in_use(regions) < block_limit ? regions_take(regions, REGION_REGULAR) : NULL;
    if (region) space_set_top(&region->space, region->space.end);
    return region ? take(region) : NULL;
}

static Region *take_recyclable_block(void) {
    while (immix.recyclable.count > 0) {
        Region *region = immix.recyclable.items[--immix.recyclable.count];
        block_of(region)->is_listed = false;
        if (block_of(region)->free_lines > 0) return take(region);
    }
    return NULL;
}

Range immix_next_hole(Cursor *cursor, size_t least, size_t most) {
    LineSet starts = cursor->free_lines;
    for (size_t more = 1; more < lines_for(least); more++) starts &= starts >> 1;
    if (!starts) return (Range){0};
    size_t first = first_line(starts);
    size_t end = first + MIN(first_line(~(cursor->free_lines >> first)), lines_for(MAX(least, most)));
    cursor->free_lines = end < LINES_PER_BLOCK ? cursor->free_lines >> end << end : 0;
    return hand_out((Range){line_start(cursor->block, first), line_start(cursor->block, end)});
}

// The holes that are too small for the request are lost until the next pause.
Range immix_take_lines(Cursor *cursor, size_t least, size_t most, Preference preference, size_t block_limit) {
    assert(lock_is_held(&immix.lock) && least > 0 && least <= BLOCK_SIZE / 2);
    for (;;) {
        Range hole = immix_next_hole(cursor, least, most);
        if (hole.start) return hole;
        Region *next = preference == PREFER_HOLES ? take_recyclable_block() : NULL;
        if (!next) next = take_free_block(block_limit);
        if (!next) next = take_recyclable_block();
        if (!next) return (Range){0};
        *cursor = (Cursor){next, block_of(next)->has_counts ? free_lines_of(next) : ~(LineSet)0};
    }
}

Region *immix_take_large(size_t size, size_t block_limit) {
    assert(lock_is_held(&immix.lock));
    bool is_allowed = regions_in_use(regions) + regions_needed(regions, size) <= block_limit;
    Region *first = is_allowed ? regions_take_humongous(regions, size) : NULL;
    if (first) hand_out(region_contents(first));
    return first ? take(first) : NULL;
}

// ---- Taking it back ----

static size_t count_free_lines(const Region *region) {
    if (!block_of(region)->has_counts) return LINES_PER_BLOCK;
    if (region->kind == REGION_HUMONGOUS) return count_get(immix.counts, region->space.start) ? 0 : LINES_PER_BLOCK;
    LineSet lines = free_lines_of(region);
    for (size_t line = 0; UNLIKELY(immix_poisons()) && line < LINES_PER_BLOCK; line++)
        if (lines >> line & 1) space_poison((Range){line_start(region, line), line_start(region, line + 1)});
    return (size_t)__builtin_popcountll((uint64_t)lines) + (size_t)__builtin_popcountll((uint64_t)(lines >> 64));
}

static void reclaim(Region *region, size_t free_lines) {
    Block *block = block_of(region);
    if (free_lines == LINES_PER_BLOCK) return region_free(region);
    if (free_lines < FEWEST_LINES_TO_RECYCLE || immix.is_chosen[region->index]) return;
    set_free_lines(block, free_lines);
    if (!block->is_listed) VECTOR_PUSH(&immix.recyclable, region);
    block->is_listed = true;
}

void immix_reconsider(Region *region) {
    pthread_mutex_lock(&immix.lock);
    bool starts_objects = region->kind == REGION_REGULAR || region->kind == REGION_HUMONGOUS;
    if (starts_objects && !block_of(region)->is_taken) reclaim(region, count_free_lines(region));
    pthread_mutex_unlock(&immix.lock);
}

void immix_choose(const Region *block) {
    immix.is_chosen[block->index] = true;
    set_free_lines(block_of(block), 0);
}

static void measure_taken(size_t index, void *free_lines) {
    const Region *region = immix.taken.items[index];
    ((uint8_t *)free_lines)[index] = (uint8_t)count_free_lines(region);
    if (block_of(region)->has_counts) workers_count(1);
}

void immix_release_taken(unsigned worker_count) {
    assert(gc_is_paused());
    AUTO_FREE uint8_t *free_lines = allocate_zeroed(immix.taken.count + 1, 1);
    workers_for_each(worker_count, immix.taken.count, 0, measure_taken, free_lines);
    for (size_t i = immix.taken.count; i-- > 0;) {
        block_of(immix.taken.items[i])->is_taken = false;
        reclaim(immix.taken.items[i], free_lines[i]);
    }
    workers_count(immix.taken.count);
    immix.taken.count = 0;
}

// Makes four bits of each of 16.
static uint64_t spread_marks(uint64_t marks) {
    marks &= 0xFFFF;
    marks = (marks | marks << 24) & 0x000000FF000000FF;
    marks = (marks | marks << 12) & 0x000F000F000F000F;
    marks = (marks | marks << 6) & 0x0303030303030303;
    marks = (marks | marks << 3) & 0x1111111111111111;
    return marks * COUNT_STUCK;
}

static unsigned count_objects(uint64_t counts) {
    counts |= counts >> 2;
    return (unsigned)__builtin_popcountll((counts | counts >> 1) & 0x1111111111111111);
}

// No dead object is read, since its class may be gone. A marking sets the bits of all of an object's words. So if a
// line's first word is marked and has no count, a live object reaches into it. Returns the line's tenants.
static unsigned sweep_line(char *line) {
    size_t bit = bitmap_index(&regions->bitmap, line);
    uint64_t marks = regions->bitmap.cells[bit / BITMAP_CELL_BITS] >> bit % BITMAP_CELL_BITS,
             *counts = count_words(line);
    unsigned tenants = 0;
    for (unsigned word = 0; word < COUNT_WORDS_PER_LINE; word++) {
        if (counts[word]) STORE_RELAXED(&counts[word], counts[word] & spread_marks(marks >> 16 * word));
        tenants += count_objects(counts[word]);
    }
    return tenants + (marks & 1 && count_get(immix.counts, line) == 0);
}

void immix_sweep(Region *region) {
    if (!block_of(region)->is_unswept) return;
    block_of(region)->is_unswept = false;
    if (region->kind == REGION_HUMONGOUS) sweep_line(region->space.start);
    for (char *line = region->space.start; region->kind == REGION_REGULAR && line < region->space.end;
         line += LINE_SIZE)
        STORE_RELEASE(&immix.tenants[line_index(line)], (uint8_t)sweep_line(line));
    region->live = bitmap_count(&regions->bitmap, region->space.start, region->space.top);
    region_clear_marks(region);
    workers_count(2 * UNITS_PER_BLOCK);
    immix_reconsider(region);
}

static void forget_block(size_t index, UNUSED void *context) {
    const Region *region = &regions->all[index];
    if (!block_of(region)->has_counts) return;
    memset(count_words(region->space.start), 0, BLOCK_SIZE / BYTES_PER_COUNT_BYTE);
    memset(&immix.tenants[line_index(region->space.start)], 0, LINES_PER_BLOCK);
    region_clear_marks(region);
}

void immix_forget_counts(unsigned worker_count) {
    assert(gc_is_paused());
    workers_for_each(worker_count, regions->touched, UNITS_PER_BLOCK, forget_block, NULL);
    immix.taken.count = 0;
}

void immix_take_all(void) {
    FOR_EACH_REGION(region, regions) {
        if (region->kind == REGION_REGULAR) space_set_top(&region->space, region->space.end);
        if (region->kind == REGION_REGULAR || region->kind == REGION_HUMONGOUS) take(region);
    }
}
