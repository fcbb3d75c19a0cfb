// The collectors under test. One that has no row here is tested with both widths of reference, as a collector of one
// generation that stops the world.
#include "tests/unit/gc/mock_host.h"

#define NARROW true
#define WIDE false

// There are more workers than a small machine has processors, so that they are interrupted at awkward moments.
static const Configuration rows[] = {
    {"G1", NARROW, 4, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"G1", WIDE, 3, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"G1", NARROW, 1, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"ConcMarkSweep", NARROW, 4, .has_young = true, .marking = "Concurrent Mark"},
    {"ConcMarkSweep", WIDE, 1, .has_young = true, .marking = "Concurrent Mark"},
    {"MarkSweep", NARROW, 1, .marking = "Concurrent Mark"},
    {"MarkSweep", WIDE, 1, .marking = "Concurrent Mark"},

    {"Z", WIDE, 1, .has_young = true, .moves_concurrently = true},
    {"Z", WIDE, 3, .has_young = true, .moves_concurrently = true},
    {"Shenandoah", NARROW, 1, .moves_concurrently = true},
    {"Shenandoah", WIDE, 3, .moves_concurrently = true},
    {"Pauseless", WIDE, 1, .moves_concurrently = true},
    {"Pauseless", WIDE, 3, .moves_concurrently = true},

    {"Serial", NARROW, 1, .has_young = true},
    {"Serial", WIDE, 1, .has_young = true},
    {"Parallel", NARROW, 4, .has_young = true},
    {"Parallel", WIDE, 3, .has_young = true},
    {"MarkSweep", NARROW, .workers = 1},
    {"MarkSweep", WIDE, .workers = 1},
    {"RefCount", NARROW, 1, .has_young = true},
    {"RefCount", WIDE, 1, .has_young = true},
    {"LXR", NARROW, 4, .has_young = true, .has_lines = true},
    {"LXR", WIDE, 1, .has_young = true, .has_lines = true},
};

Configuration *configurations;
static int configuration_count;

static void add(Configuration row, const char *only) {
    if (only && !text_equals(row.collector, only)) return;
    configurations = reallocate(configurations, (size_t)configuration_count + 1, sizeof row);
    configurations[configuration_count++] = row;
}

static void add_both_widths(const char *collector, const char *only) {
    add((Configuration){collector, NARROW, .workers = 1}, only);
    add((Configuration){collector, WIDE, .workers = 1}, only);
}

static bool has_row(const char *collector) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_equals(rows[i].collector, collector)) return true;
    return false;
}

static bool frees_memory(const char *collector) { return !text_equals(collector, "Epsilon"); }

void mock_choose_configurations(const char *only) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) add(rows[i], only);
    for (const Collector *const *each = gc_collectors; *each; each++) {
        const char *name = gc_collector_name(*each);
        if (!has_row(name) && frees_memory(name)) add_both_widths(name, only);
    }
    add_both_widths("Epsilon", only);
}

int mock_concurrent_configurations(void) {
    int count = 0;
    for (int i = 0; i < configuration_count; i++) count += configurations[i].marking != NULL;
    return count;
}

int mock_moving_configurations(void) {
    int count = 0;
    for (int i = 0; i < configuration_count; i++) count += configurations[i].moves_concurrently;
    return count;
}

int mock_collecting_configurations(void) {
    int count = 0;
    for (int i = 0; i < configuration_count; i++) count += frees_memory(configurations[i].collector);
    return count;
}

int mock_configurations(void) { return configuration_count; }

bool mock_has_collector(const char *name) {
    for (int i = 0; i < configuration_count; i++)
        if (text_equals(configurations[i].collector, name)) return true;
    return false;
}

GcOptions mock_configuration(int index, size_t heap_size) {
    const Configuration *row = &configurations[index];
    GcOptions options = mock_options_for(row->collector, row->narrow, heap_size);
    options.parallel_gc_threads = row->workers;
    if (row->moves_concurrently) options.conc_gc_threads = row->workers;
    options.single_generation_concurrent = row->marking && text_equals(row->collector, "MarkSweep");
    options.collect_cycles = true;
    return options;
}

GcOptions mock_options_for(const char *collector, bool narrow, size_t heap_size) {
    GcOptions options = GC_DEFAULT_OPTIONS;
    for (const Collector *const *each = gc_collectors; *each; each++)
        if (text_equals(gc_collector_name(*each), collector)) options.collector = *each;
    REQUIRE(options.collector);
    options.initial_heap_size = options.max_heap_size = heap_size;
    options.use_compressed_oops = narrow;
    options.verify_before_gc = options.verify_after_gc = true;
    return options;
}
