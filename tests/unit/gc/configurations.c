// The collectors under test. A new one needs only its rows here.
#include "tests/unit/gc/mock_host.h"

#define NARROW true
#define WIDE false

// There are more workers than a small machine has processors, so that they are interrupted at awkward moments.
const Configuration configurations[] = {
    {"G1", NARROW, 4, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"G1", WIDE, 3, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"G1", NARROW, 1, .has_young = true, .marking = "Concurrent Mark From Roots"},
    {"ConcMarkSweep", NARROW, 4, .has_young = true, .marking = "Concurrent Mark"},
    {"ConcMarkSweep", WIDE, 1, .has_young = true, .marking = "Concurrent Mark"},
    {"MarkSweep", NARROW, 1, .marking = "Concurrent Mark"},
    {"MarkSweep", WIDE, 1, .marking = "Concurrent Mark"},

    {"Z", WIDE, 1, .has_young = true, .has_director = true},
    {"Z", WIDE, 3, .has_young = true, .has_director = true},
    {"Shenandoah", NARROW, 1, .has_director = true},
    {"Shenandoah", WIDE, 3, .has_director = true},

    {"Serial", NARROW, 1, .has_young = true},
    {"Serial", WIDE, 1, .has_young = true},
    {"Parallel", NARROW, 4, .has_young = true},
    {"Parallel", WIDE, 3, .has_young = true},
    {"MarkSweep", NARROW, .workers = 1},
    {"MarkSweep", WIDE, .workers = 1},

    {"Epsilon", NARROW, .workers = 1},
    {"Epsilon", WIDE, .workers = 1},
};

int mock_concurrent_configurations(void) {
    int count = 0;
    while (configurations[count].marking) count++;
    return count;
}

int mock_directed_configurations(void) {
    int count = 0;
    while (configurations[mock_concurrent_configurations() + count].has_director) count++;
    return count;
}

int mock_collecting_configurations(void) {
    int count = 0;
    while (!text_equals(configurations[count].collector, "Epsilon")) count++;
    return count;
}

int mock_configurations(void) { return COUNT_OF(configurations); }

GcOptions mock_configuration(int index, size_t heap_size) {
    const Configuration *row = &configurations[index];
    GcOptions options = mock_options_for(row->collector, row->narrow, heap_size);
    options.parallel_gc_threads = row->workers;
    if (row->has_director) options.conc_gc_threads = row->workers;
    options.single_generation_concurrent = row->marking && text_equals(row->collector, "MarkSweep");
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
