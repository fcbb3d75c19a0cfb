// The heap's size follows the program: it grows by the flags' rules, and gives memory back.
#include <sys/mman.h>
#include <unistd.h>

#include "gc/collector.h"
#include "gc/schedule/concurrent_allocator.h"
#include "support/cpu.h"
#include "tests/unit/gc/mock_host.h"

static size_t resident_heap(void) {
    size_t pages = range_size(gc_heap) / CPU_PAGE_SIZE, count = 0;
    AUTO_FREE unsigned char *is_resident = allocate_zeroed(pages, 1);
    REQUIRE(mincore(gc_heap.start, range_size(gc_heap), is_resident) == 0);
    for (size_t i = 0; i < pages; i++) count += is_resident[i] & 1;
    return count * CPU_PAGE_SIZE;
}

static GcOptions growing_heap(int configuration) {
    GcOptions options = mock_configuration(configuration, 256 * MB);
    options.initial_heap_size = 8 * MB;
    options.verify_before_gc = false;
    return options;
}

static void give(GcOptions *options, const char *flag) { VECTOR_PUSH(&options->tuning_flags, flag); }

static void fill(size_t size) {
    roots[0] = new_array((int32_t)(size / KB));
    for (size_t i = 0; i < size / KB; i++) {
        Object *bytes = new_bytes(KB - ARRAY_HEADER_SIZE);
        REQUIRE(bytes);
        memset(array_elements(bytes), 1, KB - ARRAY_HEADER_SIZE);
        access_store(array_slot(roots[0], i), bytes);
    }
}

static void sleep_until(bool (*has_happened)(void)) {
    host_enter_safe(&mutator);
    while (!has_happened()) usleep(100 * 1000);
    host_leave_safe(&mutator);
}

static bool has_shrunk(void) { return gc_usage().committed <= mock_options.initial_heap_size; }

START_TEST(memory_goes_back_after_an_explicit_collection) {
    mock_start(growing_heap(_i));
    for (int round = 0; round < 2; round++) {
        fill(80 * MB);
        ck_assert_uint_ge(resident_heap(), 80 * MB);
        roots[0] = NULL;
        collect_full();
        ck_assert(has_shrunk());
        ck_assert_uint_le(resident_heap(), 40 * MB);
    }
}
END_TEST

START_TEST(the_size_does_not_oscillate) {
    mock_start(growing_heap(_i));
    fill(20 * MB);
    collect_full();
    collect_full();
    size_t committed = gc_usage().committed;
    for (int round = 0; round < 3; round++) {
        collect_full();
        ck_assert_uint_le(gc_usage().committed, committed + committed / 4);
        ck_assert_uint_ge(gc_usage().committed, committed - committed / 4);
    }
}
END_TEST

// The rate is set and not measured, so that the test does not depend on the machine's speed.
START_TEST(a_past_burst_does_not_grow_the_heap_again) {
    mock_start(growing_heap(mock_concurrent_configurations() + _i));
    fill(16 * MB);
    roots[0] = NULL;
    Driver *driver = gc_collector->driver;
    pthread_mutex_lock(&driver->lock);
    ((ConcurrentAllocator *)driver->owner)->pacer.rate = 1;
    pthread_mutex_unlock(&driver->lock);
    collect_full();
    gc_collect_young(&mutator, GC_CAUSE_YOUNG_REQUEST); // This cause does not shrink the heap.
    ck_assert_uint_le(gc_usage().committed, 2 * mock_options.initial_heap_size);
}
END_TEST

START_TEST(memory_goes_back_when_the_program_is_idle) {
    GcOptions options = growing_heap(_i);
    options.idle_delay_millis = 100;
    mock_start(options);
    fill(40 * MB);
    roots[0] = NULL;
    sleep_until(has_shrunk);
}
END_TEST

START_TEST(idle_g1_frees_young_objects_that_dead_old_ones_refer_to) {
    GcOptions options = mock_options_for("G1", true, 256 * MB);
    options.initial_heap_size = 8 * MB;
    options.idle_delay_millis = 100;
    options.g1_new_size_percent = 60;
    mock_start(options);
    fill(20 * MB);
    gc_collect(&mutator, GC_CAUSE_STRESS);
    for (size_t i = 0; i < 8 * KB; i++) {
        Object *bytes = new_bytes(KB - ARRAY_HEADER_SIZE);
        access_store(array_slot(roots[0], i), bytes);
    }
    roots[0] = NULL;
    sleep_until(has_shrunk);
}
END_TEST

START_TEST(a_pre_touched_heap_is_resident) {
    GcOptions options = mock_configuration(_i, 64 * MB);
    options.always_pre_touch = true;
    mock_start(options);
    ck_assert_uint_ge(resident_heap(), 64 * MB);
    collect_full();
    ck_assert_uint_ge(resident_heap(), 64 * MB);
}
END_TEST

// The heap grows well past what the program fills, so most of its regions are touched and never used.
START_TEST(pre_touched_regions_go_back_too) {
    GcOptions options = mock_options_for(_i ? "G1" : "LXR", true, 128 * MB);
    options.initial_heap_size = 8 * MB;
    options.always_pre_touch = true;
    options.min_heap_free_ratio = options.max_heap_free_ratio = 90;
    give(&options, "MinHeapFreeRatio");
    mock_start(options);
    fill(10 * MB);
    collect_full();
    ck_assert_uint_ge(resident_heap(), 90 * MB);
    roots[0] = NULL;
    collect_full();
    ck_assert_uint_le(resident_heap(), 32 * MB);
}
END_TEST

START_TEST(the_free_ratios_bound_the_heap) {
    GcOptions options = mock_options_for(_i ? "G1" : "MarkSweep", true, 256 * MB);
    options.initial_heap_size = 8 * MB;
    options.min_heap_free_ratio = 20;
    options.max_heap_free_ratio = 30;
    give(&options, "MinHeapFreeRatio");
    give(&options, "MaxHeapFreeRatio");
    mock_start(options);
    fill(40 * MB);
    collect_full();
    HeapUsage heap = gc_usage();
    ck_assert_uint_ge(heap.committed, heap.used * 100 / 82);
    ck_assert_uint_le(heap.committed, heap.used * 100 / 64);
}
END_TEST

START_TEST(the_soft_maximum_holds_while_live_data_allows) {
    GcOptions options = growing_heap(mock_concurrent_configurations() + _i);
    options.soft_max_heap_size = 16 * MB;
    mock_start(options);
    fill(4 * MB);
    for (int i = 0; i < 100 * 1000; i++) REQUIRE(new_bytes(KB));
    collect_full();
    ck_assert_uint_le(gc_usage().committed, 16 * MB);
    fill(40 * MB);
}
END_TEST

START_TEST(an_explicit_collection_can_be_a_concurrent_cycle) {
    GcOptions options = mock_options_for(_i ? "G1" : "ConcMarkSweep", true, 32 * MB);
    options.explicit_gc_invokes_concurrent = true;
    options.max_tenuring_threshold = 0;
    mock_start(options);
    roots[0] = set_weak(new_node(1));
    collect_young();
    roots[0] = NULL;
    collect_full();
    ck_assert_ptr_null(get_weak());
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

static bool has_paused_often(void) { return pauses >= 9; }

START_TEST(periodic_collections_need_no_allocation) {
    GcOptions options = mock_options_for(_i ? "G1" : "Z", true, 32 * MB);
    options.g1_periodic_interval_millis = 20;
    options.collection_interval = "0.02";
    mock_start(options);
    roots[0] = new_node(7);
    sleep_until(has_paused_often);
    ck_assert_int_eq(node_id(roots[0]), 7);
}
END_TEST

START_TEST(g1_keeps_eden_within_its_percentages) {
    GcOptions options = mock_options_for("G1", true, 100 * MB);
    options.g1_new_size_percent = options.g1_max_new_size_percent = 20;
    mock_start(options);
    for (size_t i = 0; i < 110 * KB; i++) REQUIRE(new_bytes(KB - ARRAY_HEADER_SIZE));
    ck_assert_uint_eq(young_pauses, 5);
}
END_TEST

// No pause can meet a ratio of two thousand million.
START_TEST(parallel_grows_eden_for_its_time_ratio_only_if_adaptive) {
    GcOptions options = mock_options_for("Parallel", true, 256 * MB);
    options.initial_heap_size = 8 * MB;
    options.gc_time_ratio = INT32_MAX;
    options.use_adaptive_size_policy = _i;
    mock_start(options);
    for (size_t i = 0; i < 100 * KB; i++) REQUIRE(new_bytes(KB));
    ck_assert_int_eq(gc_usage().committed > 32 * MB, _i);
}
END_TEST

START_TEST(a_low_survivor_target_promotes_early) {
    GcOptions options = mock_options_for("Serial", true, 32 * MB);
    options.target_survivor_ratio = _i ? 1 : 50;
    mock_start(options);
    roots[0] = new_bytes(100 * KB);
    collect_young();
    collect_young();
    ck_assert_int_eq(layout_part_of(roots[0]).is_young, !_i);
}
END_TEST

START_TEST(a_heap_that_only_collects_runs_out_of_memory) {
    GcOptions options = mock_options_for("Parallel", true, 16 * MB);
    options.use_gc_overhead_limit = _i;
    mock_start(options);
    for (int64_t id = 0; push_node(&roots[0], id); id++) continue;
    for (int i = 0; i < 100; i++) roots[0] = get_field(roots[0], NODE_LEFT);
    int count = 0;
    while (count < 3000 && new_node(0)) count++;
    ck_assert_int_eq(count < 3000, _i);
    ck_assert_int_eq(mutator.met_overhead_limit, _i);
}
END_TEST

TCase *sizing_tests(void) {
    TCase *tests = tcase_create("sizing");
    int count = mock_collecting_configurations();
    tcase_add_loop_test(tests, memory_goes_back_after_an_explicit_collection, 0, count);
    tcase_add_loop_test(tests, the_size_does_not_oscillate, 0, count);
    tcase_add_loop_test(tests, a_past_burst_does_not_grow_the_heap_again, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, memory_goes_back_when_the_program_is_idle, 0, count);
    tcase_add_test(tests, idle_g1_frees_young_objects_that_dead_old_ones_refer_to);
    tcase_add_loop_test(tests, a_pre_touched_heap_is_resident, 0, count);
    tcase_add_loop_test(tests, pre_touched_regions_go_back_too, 0, 2);
    tcase_add_loop_test(tests, the_free_ratios_bound_the_heap, 0, 2);
    tcase_add_loop_test(tests, the_soft_maximum_holds_while_live_data_allows, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, an_explicit_collection_can_be_a_concurrent_cycle, 0, 2);
    tcase_add_loop_test(tests, periodic_collections_need_no_allocation, 0, 2);
    tcase_add_test(tests, g1_keeps_eden_within_its_percentages);
    tcase_add_loop_test(tests, parallel_grows_eden_for_its_time_ratio_only_if_adaptive, 0, 2);
    tcase_add_loop_test(tests, a_low_survivor_target_promotes_early, 0, 2);
    tcase_add_loop_test(tests, a_heap_that_only_collects_runs_out_of_memory, 0, 2);
    return tests;
}
