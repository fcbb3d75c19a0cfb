// What is particular to the collectors that sweep: holes, and what they can hold.
#include "tests/unit/gc/mock_host.h"

static Fragmentation last_report;

static void note_report(const Event *event) {
    if (event->kind == EVENT_FRAGMENTATION) last_report = *event->fragmentation;
}

static void start(bool narrow, size_t heap_size) {
    mock_start(mock_options_for("MarkSweep", narrow, heap_size));
    events_listen(note_report);
}

START_TEST(nothing_moves_and_holes_are_used_again) {
    enum { COUNT = 100, SIZE = 32 * KB };
    start(_i, 8 * MB);
    Object *places[COUNT];
    for (int i = 0; i < COUNT; i++) places[i] = roots[i] = new_bytes(SIZE - ARRAY_HEADER_SIZE);
    for (int i = 0; i < COUNT; i += 2) roots[i] = NULL;
    collect_full();
    for (int i = 1; i < COUNT; i += 2) ck_assert_ptr_eq(roots[i], places[i]);
    ck_assert_uint_eq(last_report.holes, COUNT / 2);
    ck_assert_uint_eq(last_report.in_holes, (size_t)COUNT / 2 * SIZE);
    ck_assert_uint_eq(last_report.above_top, 8 * MB - (size_t)COUNT * SIZE);

    for (int i = 0; i < COUNT; i += 2) REQUIRE((roots[i] = new_bytes(SIZE - ARRAY_HEADER_SIZE)) < places[COUNT - 1]);
    collect_full();
    ck_assert_uint_eq(last_report.holes, 0);
}
END_TEST

// Fills the heap with garbage in pieces of this size, between nodes that stay.
static void scatter_nodes(int32_t gap) {
    int64_t count = 0;
    for (; gc_usage().used < 15 * MB; count++) REQUIRE(new_bytes(gap) && push_node(&roots[0], count));
    collect_full();
    check_list(roots[0], count);
    ck_assert_uint_lt(gc_usage().used, MB);
}

START_TEST(a_heap_of_small_holes_takes_only_objects_that_fit_them) {
    static const int32_t sizes[] = {2000, 100 * KB, 4 * MB};
    start(_i % 2, 16 * MB);
    scatter_nodes(1000);
    ck_assert_uint_lt(last_report.largest, 2 * MB);
    size_t total = 0, size = (size_t)sizes[_i / 2];
    roots[1] = new_array(10000);
    for (Object *bytes; (bytes = new_bytes(sizes[_i / 2])); total += size)
        access_store(array_slot(roots[1], (int32_t)(total / size)), bytes);
    ck_assert_uint_le(total, MB);
    ck_assert(gc_is_fragmented(size));

    while (push_node(&roots[2], 0)) total += NODE_SIZE;
    ck_assert(total > 14 * MB && total <= 16 * MB);
    ck_assert(!gc_is_fragmented(NODE_SIZE));
}
END_TEST

START_TEST(large_holes_give_their_pages_to_a_large_object) {
    start(_i, 16 * MB);
    scatter_nodes(100 * KB);
    ck_assert_ptr_nonnull(new_bytes(12 * MB));
}
END_TEST

START_TEST(cms_compacts_when_no_hole_will_do) {
    enum { COUNT = 200 };
    GcOptions options = mock_options_for("ConcMarkSweep", _i, 24 * MB);
    options.new_size = options.max_new_size = 2 * MB;
    options.pretenure_size_threshold = 64 * KB;
    options.cms_initiating_occupancy_fraction = 100;
    mock_start(options);
    for (int i = 0; i < COUNT; i++) *long_field(roots[i] = new_bytes(100 * KB), 64 * KB) = i;
    for (int i = 0; i < COUNT; i += 2) roots[i] = NULL;
    ck_assert_ptr_nonnull(new_bytes(10 * MB));
    ck_assert_uint_eq(full_pauses, 1);
    for (int i = 1; i < COUNT; i += 2) ck_assert_int_eq(*long_field(roots[i], 64 * KB), i);
}
END_TEST

// A search that passed over the holes that are too small, for each object, would outlast the test's time limit.
START_TEST(many_holes_that_are_nearly_large_enough_cost_nothing) {
    enum { COUNT = 300000, SMALLER = 136, LARGER = 200 };
    GcOptions options = mock_options_for("MarkSweep", true, 128 * MB);
    options.verify_before_gc = options.verify_after_gc = false;
    mock_start(options);
    int64_t count = 0;
    for (; count < 2 * (int64_t)COUNT; count++)
        REQUIRE(new_bytes(count < COUNT ? LARGER : SMALLER) && push_node(&roots[0], count));
    while (gc_usage().used < 128 * MB - 64 * KB) REQUIRE(push_node(&roots[0], count++));
    collect_full();
    for (int i = 0; i < COUNT * 9 / 10; i++) REQUIRE(new_bytes(LARGER));
    ck_assert_uint_eq(full_pauses, 1);
}
END_TEST

START_TEST(objects_that_start_old_start_a_cms_cycle) {
    GcOptions options = mock_options_for("ConcMarkSweep", _i, 24 * MB);
    options.pretenure_size_threshold = 64 * KB;
    mock_start(options);
    for (int i = 0; i < 500; i++) {
        REQUIRE(new_bytes(100 * KB));
        cycle_finish();
    }
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

static unsigned mode_failures;

static void count_mode_failures(const Event *event) {
    if (event->kind == EVENT_CYCLE_ABORTED && text_equals(event->name, "Concurrent mode failure")) mode_failures++;
}

// In so full a heap each request starts a cycle, and then fails before the cycle is likely to have ended.
START_TEST(a_concurrent_mode_failure_loses_nothing) {
    enum { COUNT = 400000 };
    GcOptions options = mock_options_for(_i ? "ConcMarkSweep" : "MarkSweep", true, 32 * MB);
    options.single_generation_concurrent = !_i;
    mock_start(options);
    events_listen(count_mode_failures);
    REQUIRE(roots[1] = new_bytes(8 * MB));
    for (int id = 0; id < COUNT; id++) REQUIRE(push_node(&roots[0], id));
    collect_full();
    while (mode_failures < 2) ck_assert_ptr_null(new_bytes(20 * MB));
    ck_assert_uint_gt(full_pauses, mode_failures);
    check_list(roots[0], COUNT);
}
END_TEST

TCase *free_list_tests(void) {
    TCase *tests = tcase_create("free lists");
    tcase_add_loop_test(tests, nothing_moves_and_holes_are_used_again, 0, 2);
    tcase_add_loop_test(tests, a_heap_of_small_holes_takes_only_objects_that_fit_them, 0, 6);
    tcase_add_loop_test(tests, large_holes_give_their_pages_to_a_large_object, 0, 2);
    tcase_add_loop_test(tests, cms_compacts_when_no_hole_will_do, 0, 2);
    tcase_add_test(tests, many_holes_that_are_nearly_large_enough_cost_nothing);
    tcase_add_loop_test(tests, objects_that_start_old_start_a_cms_cycle, 0, 2);
    tcase_add_loop_test(tests, a_concurrent_mode_failure_loses_nothing, 0, 2);
    return tests;
}
