// What is particular to G1: regions, humongous objects, mixed pauses and evacuation failure.
#include "tests/unit/gc/mock_host.h"

// The table of configurations starts with G1's.
enum { G1_CONFIGURATIONS = 3 };

static void start(int configuration, size_t heap_size) {
    REQUIRE(text_equals(configurations[configuration].collector, "G1"));
    mock_start_with_cycles(configuration, mock_configuration(configuration, heap_size));
}

START_TEST(an_object_of_over_half_a_region_gets_whole_regions) {
    start(_i, 32 * MB);
    Object *half = roots[0] = new_bytes(MB / 2 - ARRAY_HEADER_SIZE);
    Object *more = roots[1] = new_bytes(MB / 2 - ARRAY_HEADER_SIZE + 1);
    roots[2] = new_bytes(2 * MB);
    ck_assert_uint_eq(gc_usage().used, MB / 2 + MB + 3 * MB);
    collect_young();
    ck_assert(roots[0] != half && roots[1] == more);
}
END_TEST

START_TEST(a_young_pause_frees_a_dead_humongous_object) {
    start(_i / 2, 32 * MB);
    roots[0] = new_array(1000);
    collect_full();
    Object *large = set_weak(_i % 2 ? new_array(500000) : new_bytes(2 * MB));
    access_store(array_slot(roots[0], 700), large);
    for (int round = 0; round < 3; round++) collect_young(); // Only the first finds the card dirty.
    ck_assert_ptr_eq(get_weak(), large);
    ck_assert_uint_gt(gc_usage().used, MB);

    set_weak(NULL);
    access_store(array_slot(roots[0], 700), NULL);
    collect_young();
    ck_assert_uint_lt(gc_usage().used, MB);
    ck_assert(full_pauses == 1 && cycle_count() == 0);
}
END_TEST

START_TEST(a_humongous_object_with_many_holders_waits_for_a_marking) {
    enum { HOLDERS = 100, APART = 200 };
    start(_i, 32 * MB);
    roots[0] = new_array(HOLDERS * APART);
    collect_full();
    Object *large = new_bytes(2 * MB);
    for (size_t i = 0; i < HOLDERS; i++) access_store(array_slot(roots[0], i * APART), large);
    for (size_t i = 0; i < HOLDERS; i++) {
        collect_young();
        REQUIRE(gc_usage().used > 2 * MB);
        access_store(array_slot(roots[0], i * APART), NULL);
    }
    cycle_run();
    ck_assert_uint_lt(gc_usage().used, MB);
}
END_TEST

START_TEST(humongous_garbage_needs_no_full_collection) {
    start(_i, 32 * MB);
    for (int i = 0; i < 100; i++) {
        REQUIRE((roots[i % 2] = i % 3 ? new_bytes(3 * MB) : new_array(300000)));
        cycle_finish();
    }
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

START_TEST(a_full_collection_joins_the_free_regions) {
    start(_i, 32 * MB);
    for (int i = 0; i < 28; i++) *long_field(roots[i] = new_bytes(600 * KB), 500 * KB) = i;
    for (int i = 0; i < 28; i += 2) roots[i] = NULL;
    ck_assert_ptr_nonnull(new_bytes(16 * MB));
    for (int i = 1; i < 28; i += 2) ck_assert_int_eq(*long_field(roots[i], 500 * KB), i);
}
END_TEST

// Unlinks the nodes of a list whose ids are no multiples of `step`, and numbers the others anew.
static void thin_out(Object **list, int64_t step) {
    while (node_id(*list) % step != 0) *list = get_field(*list, NODE_LEFT);
    for (Object *node = *list, *next; node; node = next) {
        next = get_field(node, NODE_LEFT);
        while (next && node_id(next) % step != 0) next = get_field(next, NODE_LEFT);
        set_field(node, NODE_LEFT, next);
        *long_field(node, NODE_ID) /= step;
    }
}

START_TEST(mixed_pauses_take_the_regions_with_most_garbage_first) {
    enum { COUNT = 8 * MB / NODE_SIZE };
    GcOptions options = mock_configuration(_i, 64 * MB);
    options.max_gc_pause_millis = 1;
    mock_start_with_cycles(_i, options);
    for (int list = 0; list < 3; list++) {
        for (int id = 0; id < COUNT; id++) REQUIRE(push_node(&roots[list], id));
        collect_full();
    }
    thin_out(&roots[1], 2);
    thin_out(&roots[2], 16);
    Object *const before[] = {roots[0], roots[1], roots[2]};
    cycle_run();
    ck_assert_uint_ge(gc_usage().used, 24 * MB);

    for (int pause = 0; pause < 10; pause++) {
        collect_young();
        REQUIRE(roots[1] == before[1] || roots[2] != before[2]);
    }
    ck_assert(roots[0] == before[0] && roots[1] != before[1]);
    ck_assert(mixed_pauses > 0 && mixed_pauses <= 8 && full_pauses == 3);
    ck_assert_uint_lt(gc_usage().used, 14 * MB);
    check_list(roots[0], COUNT);
    check_list(roots[1], COUNT / 2);
    check_list(roots[2], COUNT / 16);
}
END_TEST

START_TEST(an_evacuation_failure_loses_nothing) {
    enum { COUNT = 6 * MB / NODE_SIZE - 1000 };
    const uint64_t marks = (uint64_t)0x7FFFFFFF << HEADER_HASH_SHIFT | HEADER_LOCKED | HEADER_QUEUE;
    GcOptions options = mock_configuration(_i, 16 * MB);
    options.new_size = options.max_new_size = 8 * MB;
    mock_start_with_cycles(_i, options);
    roots[0] = new_bytes(7 * MB);
    for (int id = 0; id < COUNT; id++) {
        REQUIRE(push_node(&roots[1], id));
        roots[1]->header |= marks;
        if (id == 0) roots[2] = set_weak(roots[1]);
    }
    roots[3] = new_reference(STRENGTH_WEAK, &roots[2]);
    roots[2] = NULL;
    for (int round = 0; round < 3; round++) collect_young();
    ck_assert(promotion_failures > 0 && full_pauses == 0);
    check_list(roots[1], COUNT);
    for (Object *node = roots[1]; node; node = get_field(node, NODE_LEFT)) REQUIRE((node->header & marks) == marks);
    ck_assert_int_eq(node_id(get_weak()), 0);
    ck_assert_ptr_eq(get_field(roots[3], REFERENCE_REFERENT), get_weak());
}
END_TEST

TCase *g1_tests(void) {
    TCase *tests = tcase_create("g1");
    tcase_add_loop_test(tests, an_object_of_over_half_a_region_gets_whole_regions, 0, G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, a_young_pause_frees_a_dead_humongous_object, 0, 2 * G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, a_humongous_object_with_many_holders_waits_for_a_marking, 0, G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, humongous_garbage_needs_no_full_collection, 0, G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, a_full_collection_joins_the_free_regions, 0, G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, mixed_pauses_take_the_regions_with_most_garbage_first, 0, G1_CONFIGURATIONS);
    tcase_add_loop_test(tests, an_evacuation_failure_loses_nothing, 0, G1_CONFIGURATIONS);
    return tests;
}
