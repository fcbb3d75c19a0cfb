// The sizes that options lead to, and the messages for those that cannot be met.
#include <sys/resource.h>

#include "gc/collector.h"
#include "gc/heap/generations.h"
#include "gc/heap/memory.h"
#include "gc/heap/sizing.h"
#include "tests/unit/gc/mock_host.h"

static const struct {
    size_t initial, max, young, max_young;
    uint64_t new_ratio, survivor_ratio, threshold;
    int status;
    const char *message;
} conflicts[] = {
    {64 * MB, 32 * MB, 0, 0, 2, 8, 15, 1, "^Error: .*-Xms is 65536k, and must be from 1024k to -Xmx, 32768k"},
    {0, 1 * MB, 0, 0, 2, 8, 15, 1, "^Error: Too small a heap: -Xmx .* from 2m to 4096g"},
    {1 * KB, 0, 0, 0, 2, 8, 15, 1, "^Error: Too small a heap: -Xms .* from 1m to"},
    {0, SIZE_MAX, 0, 0, 2, 8, 15, 1, "^Error: Too large a heap: -Xmx"},
    {0, 0, 0, 0, 0, 8, 15, 1, "^Error: -XX:NewRatio is 0, and must be from 1 to"},
    {0, 0, 0, 0, 2, 0, 15, 1, "^Error: -XX:SurvivorRatio is 0, and must be from 1 to"},
    {0, 0, 0, 0, 2, 8, 17, 1, "^Error: -XX:MaxTenuringThreshold is 17, and must be from 0 to 16"},
    {0, 64 * MB, 64 * MB, 64 * MB, 2, 8, 15, 0, "warning.*MaxNewSize \\(65536k\\) leaves no old .* Using 65472k"},
    {32 * MB, 64 * MB, 48 * MB, 48 * MB, 2, 8, 15, 0, "warning.* NewSize \\(49152k\\) .* Using 32704k"},
    {0, 64 * MB, 1 * KB, 1 * KB, 2, 8, 15, 0, "warning.*too small.* Using 192k"},
    {0, 64 * MB, 8 * MB, 4 * MB, 2, 8, 15, 0, "warning.*MaxNewSize \\(4096k\\) is below NewSize. Using 8192k"},
    {0, 2 * MB, 0, 0, 1000, 1000, 15, 0, "^$"},
    {64 * MB, 64 * MB, 1 * MB, 32 * MB, 2, 1, 15, 0, "^$"},
};

static void run_with_conflict(int index) {
    GcOptions options = mock_options_for("Serial", true, conflicts[index].max);
    options.initial_heap_size = conflicts[index].initial;
    options.new_size = conflicts[index].young;
    options.max_new_size = conflicts[index].max_young;
    options.new_ratio = conflicts[index].new_ratio;
    options.survivor_ratio = conflicts[index].survivor_ratio;
    options.max_tenuring_threshold = conflicts[index].threshold;
    mock_start(options);
    for (int id = 0; id < 20000; id++) REQUIRE(push_node(&roots[0], id));
    collect_full();
    collect_young();
    check_list(roots[0], 20000);
}

START_TEST(conflicting_options_are_reported) {
    check_process(run_with_conflict, _i, conflicts[_i].status, conflicts[_i].message);
}
END_TEST

static void limit_address_space(size_t size) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, size);
    setrlimit(RLIMIT_AS, &limit);
}

static void run_without_address_space(int for_table) {
    limit_address_space(for_table ? 1 * MB : 1 * GB);
    if (for_table) memory_reserve_table(100);
    mock_start(mock_options_for("Serial", true, 2 * GB));
}

START_TEST(a_heap_that_cannot_be_reserved_is_reported) {
    check_process(run_without_address_space, false, 1, "^Error: Could not reserve a heap of 2048m");
    check_process(run_without_address_space, true, 1, "^Error: Could not reserve 100 bytes .* raise ulimit -v");
}
END_TEST

START_TEST(the_default_heap_fits_the_address_space) {
    GcOptions options = GC_DEFAULT_OPTIONS;
    limit_address_space(512 * MB);
    sizing_choose_heap(&options);
    limit_address_space(RLIM_INFINITY);
    ck_assert_uint_eq(options.max_heap_size, 64 * MB);
}
END_TEST

START_TEST(the_defaults_follow_the_memory) {
    mock_start((GcOptions)GC_DEFAULT_OPTIONS);
    ck_assert_ptr_eq(mock_options.collector, &g1_collector);
    size_t unit = MAX(2 * MB, mock_options.region_size);
    ck_assert_uint_eq(mock_options.max_heap_size, align_up(MIN(memory_physical() / 4, 30 * GB), unit));
    ck_assert_uint_eq(mock_options.initial_heap_size, align_up(MAX(memory_physical() / 64, 8 * MB), unit));
}
END_TEST

START_TEST(the_ratios_divide_the_heap) {
    GcOptions options = mock_options_for("Serial", true, 64 * MB);
    options.new_ratio = 3;
    options.survivor_ratio = 6;
    mock_start(options);
    HeapSnapshot heap = gc_collector->snapshot();
    ck_assert_uint_eq(heap.spaces[GENERATIONS_OLD].usage.committed, 48 * MB);
    ck_assert_uint_eq(heap.spaces[GENERATIONS_EDEN].usage.committed, 12 * MB);
    ck_assert_uint_eq(heap.spaces[GENERATIONS_FROM].usage.committed, 2 * MB);
    ck_assert_uint_eq(mock_options.max_new_size, 16 * MB);
    ck_assert_uint_eq(gc_usage().max, 62 * MB);
}
END_TEST

START_TEST(references_are_narrow_only_where_the_heap_fits) {
    GcOptions options = mock_options_for("Serial", true, _i ? 40 * GB : 64 * MB);
    options.initial_heap_size = 8 * MB;
    mock_start(options);
    ck_assert(mock_options.use_compressed_oops == !_i);
    ck_assert_uint_eq(slot_size(), _i ? 8 : 4);
    for (int id = 0; id < 100; id++) push_node(&roots[0], id);
    collect_young();
    collect_young();
    collect_full();
    check_list(roots[0], 100);
}
END_TEST

TCase *option_tests(void) {
    TCase *tests = tcase_create("options");
    tcase_add_loop_test(tests, conflicting_options_are_reported, 0, COUNT_OF(conflicts));
    tcase_add_test(tests, a_heap_that_cannot_be_reserved_is_reported);
    tcase_add_test(tests, the_default_heap_fits_the_address_space);
    tcase_add_test(tests, the_defaults_follow_the_memory);
    tcase_add_test(tests, the_ratios_divide_the_heap);
    tcase_add_loop_test(tests, references_are_narrow_only_where_the_heap_fits, 0, 2);
    return tests;
}
