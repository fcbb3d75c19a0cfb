// What a program can do to a concurrent marking. Each test holds the cycle at a chosen point, and acts there.
#include "tests/unit/gc/mock_host.h"

enum { HOLDER, LIST, OTHER, REFERENCE };

// The list is long enough to have cards of its own.
enum { LENGTH = 1000 };

static void start(int configuration) {
    mock_start_with_cycles(configuration, mock_configuration(configuration, 32 * MB));
    roots[HOLDER] = new_array(LENGTH);
    for (int id = 0; id < LENGTH; id++) REQUIRE(push_node(&roots[LIST], id));
    collect_full(); // Now both are old.
}

static HeapSlot *held(void) { return array_slot(roots[HOLDER], LENGTH / 2); }

// A weak root shows whether the marking took the list for dead, even if its memory is still as it was.
static void check_survived(Object *list) {
    ck_assert_ptr_eq(root_peek_weak(&weak_roots[0]), list);
    check_list(list, LENGTH);
    ck_assert_uint_eq(full_pauses, 1);
}

START_TEST(a_cycle_frees_what_died_before_it) {
    start(_i);
    for (int id = 0; id < 200000; id++) REQUIRE(push_node(&roots[OTHER], id));
    collect_full();
    set_weak(roots[OTHER]);
    roots[OTHER] = NULL;
    cycle_run();
    ck_assert_ptr_null(get_weak());
    ck_assert_uint_lt(gc_usage().used, 2 * MB);
    ck_assert_uint_eq(full_pauses, 2);
    check_list(roots[LIST], LENGTH);
}
END_TEST

static void move_by_store(HeapSlot *slot) { access_store(slot, NULL); }
static void move_by_exchange(HeapSlot *slot) { access_compare_and_exchange(slot, access_load(slot), NULL); }
static void move_by_copy(HeapSlot *slot) { access_copy(slot, array_slot(roots[HOLDER], 0), 1); }

static void (*const erasers[])(HeapSlot *slot) = {move_by_store, move_by_exchange, move_by_copy};

START_TEST(the_only_reference_moves_into_a_new_object) {
    start(_i / (int)COUNT_OF(erasers));
    access_store(held(), set_weak(roots[LIST]));
    roots[LIST] = NULL;
    cycle_run_to(BEFORE_MARKING);
    roots[OTHER] = new_node(0);
    set_field(roots[OTHER], NODE_LEFT, access_load(held()));
    erasers[_i % COUNT_OF(erasers)](held());
    cycle_finish();
    check_survived(get_field(roots[OTHER], NODE_LEFT));
}
END_TEST

START_TEST(a_referent_that_is_read_moves_into_a_black_object) {
    start(_i);
    roots[REFERENCE] = new_reference(STRENGTH_WEAK, &roots[LIST]);
    set_weak(roots[LIST]);
    roots[LIST] = NULL;
    cycle_run_to(AFTER_MARKING);
    access_store(held(), access_load_referent(object_slot(roots[REFERENCE], REFERENCE_REFERENT)));
    cycle_finish();
    check_survived(access_load(held()));
    ck_assert_ptr_eq(get_field(roots[REFERENCE], REFERENCE_REFERENT), access_load(held()));
}
END_TEST

START_TEST(a_weak_root_that_is_read_moves_into_a_black_object) {
    start(_i);
    set_weak(roots[LIST]);
    roots[LIST] = NULL;
    cycle_run_to(AFTER_MARKING);
    access_store(held(), root_load_weak(&weak_roots[0]));
    cycle_finish();
    check_survived(access_load(held()));
}
END_TEST

START_TEST(what_is_allocated_during_marking_survives) {
    start(_i / 2);
    cycle_run_to(_i % 2 ? AFTER_MARKING : BEFORE_MARKING);
    for (int id = 0; id < LENGTH; id++) REQUIRE(push_node(&roots[OTHER], id));
    access_store(held(), set_weak(roots[OTHER]));
    roots[OTHER] = NULL;
    cycle_finish();
    check_survived(access_load(held()));
}
END_TEST

START_TEST(a_cycle_clears_and_enqueues_an_old_reference) {
    start(_i);
    roots[REFERENCE] = new_reference(STRENGTH_WEAK, &roots[LIST]);
    collect_full();
    roots[LIST] = NULL;
    cycle_run();
    ck_assert_ptr_null(get_field(roots[REFERENCE], REFERENCE_REFERENT));
    ck_assert_ptr_eq(first_pending(), roots[REFERENCE]);
    ck_assert_ptr_null(get_field(first_pending(), REFERENCE_DISCOVERED));
}
END_TEST

START_TEST(a_reference_that_the_program_clears_is_not_enqueued) {
    start(_i);
    roots[REFERENCE] = new_reference(STRENGTH_WEAK, &roots[LIST]);
    collect_full();
    roots[LIST] = NULL;
    cycle_run_to(AFTER_MARKING);
    set_field(roots[REFERENCE], REFERENCE_REFERENT, NULL);
    cycle_finish();
    ck_assert_ptr_null(first_pending());
}
END_TEST

START_TEST(a_cycle_unloads_a_class_after_its_last_instance) {
    start(_i);
    roots[OTHER] = new_plugin();
    collect_full();
    roots[OTHER] = new_instance(object_shape(roots[OTHER])); // Now the only one is young.
    cycle_run();
    ck_assert_ptr_nonnull(root_load(&plugin_mirror));
    roots[OTHER] = NULL;
    cycle_run();
    ck_assert_ptr_null(root_load(&plugin_mirror));
    ck_assert_uint_eq(full_pauses, 2);
}
END_TEST

// The collection comes at whatever point the cycle has reached by then.
START_TEST(a_full_collection_takes_over_from_a_cycle) {
    start(_i / 2);
    for (int round = 0; round < 10; round++) {
        roots[OTHER] = NULL;
        for (int id = 0; id < 20000; id++) REQUIRE(push_node(&roots[OTHER], id));
        cycle_run_to(_i % 2 ? AFTER_MARKING : BEFORE_MARKING);
        set_weak(roots[OTHER]);
        roots[OTHER] = NULL;
        cycle_release();
        collect_full();
        ck_assert_ptr_null(get_weak());
        cycle_finish();
    }
    cycle_run();
    check_list(roots[LIST], LENGTH);
}
END_TEST

TCase *concurrent_tests(void) {
    TCase *tests = tcase_create("concurrent");
    int count = mock_concurrent_configurations();
    tcase_add_loop_test(tests, a_cycle_frees_what_died_before_it, 0, count);
    tcase_add_loop_test(tests, the_only_reference_moves_into_a_new_object, 0, count * (int)COUNT_OF(erasers));
    tcase_add_loop_test(tests, a_referent_that_is_read_moves_into_a_black_object, 0, count);
    tcase_add_loop_test(tests, a_weak_root_that_is_read_moves_into_a_black_object, 0, count);
    tcase_add_loop_test(tests, what_is_allocated_during_marking_survives, 0, 2 * count);
    tcase_add_loop_test(tests, a_cycle_clears_and_enqueues_an_old_reference, 0, count);
    tcase_add_loop_test(tests, a_reference_that_the_program_clears_is_not_enqueued, 0, count);
    tcase_add_loop_test(tests, a_cycle_unloads_a_class_after_its_last_instance, 0, count);
    tcase_add_loop_test(tests, a_full_collection_takes_over_from_a_cycle, 0, 2 * count);
    return tests;
}
