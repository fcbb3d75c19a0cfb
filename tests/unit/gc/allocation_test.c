// Filling the heap, growing it, and running out of it.
#include "tests/unit/gc/mock_host.h"

static int64_t fill_with_nodes(void) {
    int64_t count = 0;
    while (push_node(&roots[0], count)) count++;
    return count;
}

// Shenandoah keeps back 5 of these 64 regions, and a few stay partly filled.
START_TEST(live_data_can_fill_the_whole_heap) {
    GcOptions options = mock_configuration(_i, 8 * MB);
    options.initial_heap_size = 2 * MB;
    mock_start(options);
    ck_assert_uint_le(gc_usage().committed, 2 * MB);
    int64_t count = fill_with_nodes();
    check_list(roots[0], count);
    HeapUsage usage = gc_usage();
    ck_assert_uint_ge(count * NODE_SIZE, usage.max / 100 *
                                             (configurations[_i].moves_concurrently ? 88
                                              : configurations[_i].has_lines        ? 95
                                                                                    : 99));
    ck_assert(usage.used <= usage.committed && usage.committed <= usage.max && usage.max <= 8 * MB);
    ck_assert_uint_lt(full_pauses, 10);
}
END_TEST

START_TEST(an_exhausted_heap_recovers) {
    mock_start(mock_configuration(_i, 4 * MB));
    int64_t first = fill_with_nodes();
    ck_assert_ptr_null(
        new_bytes(configurations[_i].moves_concurrently ? 200 * KB : 1000)); // More than the spare region.
    roots[0] = NULL;
    ck_assert_int_ge(fill_with_nodes(), first / 100 * (configurations[_i].moves_concurrently ? 90 : 99));
    roots[0] = NULL;
    ck_assert_ptr_nonnull(new_bytes(2 * MB));
}
END_TEST

// Handling an OutOfMemoryError takes a little memory.
START_TEST(small_objects_fit_where_a_large_one_did_not) {
    mock_start(mock_configuration(_i, 8 * MB));
    for (int i = 0; (roots[i] = new_bytes(300 * KB)); i++) continue;
    for (int id = 0; id < 100; id++) REQUIRE(push_node(&roots[MOCK_ROOT_COUNT - 1], id));
    collect_young();
    check_list(roots[MOCK_ROOT_COUNT - 1], 100);
}
END_TEST

START_TEST(a_request_beyond_the_heap_is_refused_without_collecting) {
    mock_start(mock_configuration(_i, 8 * MB));
    ck_assert_ptr_null(new_bytes(INT32_MAX));
    ck_assert_ptr_null(gc_allocate(&mutator, SIZE_MAX - 7));
    ck_assert_uint_eq(pauses, 0);
}
END_TEST

START_TEST(the_heap_grows_for_one_large_array) {
    GcOptions options = mock_configuration(_i, 64 * MB);
    options.initial_heap_size = 2 * MB;
    mock_start(options);
    ck_assert_ptr_nonnull(new_bytes(40 * MB));
    ck_assert_uint_gt(gc_usage().committed, 40 * MB);
}
END_TEST

START_TEST(epsilon_never_frees) {
    mock_start(mock_options_for("Epsilon", _i, 4 * MB));
    ck_assert(!(gc_barriers.set & BARRIER_STORE_CARD));
    set_weak(new_node(5));
    while (new_bytes(100)) continue;
    collect_full();
    ck_assert_ptr_null(new_bytes(100));
    ck_assert_int_eq(node_id(get_weak()), 5);
    ck_assert_uint_eq(pauses, 0);
}
END_TEST

// Otherwise the unused ends of many threads' TLABs would fill the heap.
START_TEST(a_tlab_grows_with_what_its_thread_allocates) {
    mock_start(mock_configuration(_i, 64 * MB));
    new_node(0);
    ck_assert_int_lt(mutator.end - mutator.top, KB);
    ptrdiff_t largest = 0;
    for (size_t i = 0; i < MB / NODE_SIZE; i++, new_node(0)) largest = MAX(largest, mutator.end - mutator.top);
    ck_assert_int_gt(largest, 8 * KB);
}
END_TEST

// The allocation that follows a collection happens before the world resumes, so it must not zero a large array.
START_TEST(zeroing_a_large_array_is_left_to_the_caller) {
    mock_start(mock_configuration(_i, 16 * MB));
    size_t left_to_caller = 0;
    for (int i = 0; i < 8; i++) {
        Object *used = new_bytes(5 * MB - ARRAY_HEADER_SIZE);
        memset(array_elements(used), 1, 5 * MB - ARRAY_HEADER_SIZE);
        ArrayHeader header = {{shape_header(object_shape(used))}, .length = array_length(used)};
        size_t unzeroed;
        char *memory = (char *)gc_allocate_unzeroed(&mutator, 5 * MB, &unzeroed);
        for (size_t at = unzeroed; at < 5 * MB; at += KB) REQUIRE(memory[at] == 0);
        *(ArrayHeader *)memory = header;
        left_to_caller = MAX(left_to_caller, unzeroed);
    }
    if (!configurations[_i].moves_concurrently) ck_assert_uint_gt(left_to_caller, MB);
}
END_TEST

TCase *allocation_tests(void) {
    TCase *tests = tcase_create("allocation");
    tcase_add_loop_test(tests, live_data_can_fill_the_whole_heap, 0, mock_configurations());
    tcase_add_loop_test(tests, an_exhausted_heap_recovers, 0, mock_collecting_configurations());
    tcase_add_loop_test(tests, small_objects_fit_where_a_large_one_did_not, 0, mock_collecting_configurations());
    tcase_add_loop_test(tests, a_request_beyond_the_heap_is_refused_without_collecting, 0, mock_configurations());
    tcase_add_loop_test(tests, the_heap_grows_for_one_large_array, 0, mock_configurations());
    tcase_add_loop_test(tests, a_tlab_grows_with_what_its_thread_allocates, 0, mock_configurations());
    tcase_add_loop_test(tests, zeroing_a_large_array_is_left_to_the_caller, 0, mock_collecting_configurations());
    tcase_add_loop_test(tests, epsilon_never_frees, 0, 2);
    return tests;
}
