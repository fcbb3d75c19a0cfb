// The bulk accesses and their barriers, and the shape space.
#include "tests/unit/gc/mock_host.h"

enum { LENGTH = 301 };

// Gives roots[0] an old, empty array, and roots[1] a young one whose nodes carry their indices.
static void start_with_arrays(int configuration) {
    mock_start(mock_configuration(configuration, 8 * MB));
    roots[0] = new_array(LENGTH);
    collect_full();
    roots[1] = new_array(LENGTH);
    for (int i = 0; i < LENGTH; i++) {
        Object *node = new_node(i);
        access_store(array_slot(roots[1], i), node);
    }
}

static int64_t id_at(Object *array, size_t index) { return node_id(access_load(array_slot(array, index))); }

START_TEST(a_copy_keeps_young_objects_alive) {
    start_with_arrays(_i);
    access_copy(array_slot(roots[0], 1), array_slot(roots[1], 0), LENGTH - 2);
    roots[1] = NULL;
    collect_young();
    for (int i = 1; i < LENGTH - 1; i++) ck_assert_int_eq(id_at(roots[0], i), i - 1);
    ck_assert_ptr_null(access_load(array_slot(roots[0], 0)));
    ck_assert_ptr_null(access_load(array_slot(roots[0], LENGTH - 1)));
}
END_TEST

START_TEST(overlapping_copies_act_as_memmove) {
    start_with_arrays(_i);
    enum { SPAN = 20 };
    for (size_t trial = 0; trial < (size_t)6 * 6 * 14; trial++) {
        size_t to = trial % 6, from = trial / 6 % 6, count = trial / 36;
        access_copy(array_slot(roots[0], 0), array_slot(roots[1], 0), SPAN);
        access_copy(array_slot(roots[0], to), array_slot(roots[0], from), count);
        for (size_t i = 0; i < SPAN; i++)
            REQUIRE((size_t)id_at(roots[0], i) == (i >= to && i < to + count ? i - to + from : i));
    }
}
END_TEST

START_TEST(a_clone_has_the_contents_but_not_the_header) {
    start_with_arrays(_i);
    roots[1]->header |= HEADER_LOCKED;
    access_clone(roots[0], roots[1]);
    roots[1] = NULL;
    collect_young();
    ck_assert_uint_eq(roots[0]->header & HEADER_LOCKED, 0);
    for (int i = 0; i < LENGTH; i++) ck_assert_int_eq(id_at(roots[0], i), i);
}
END_TEST

START_TEST(compare_and_exchange_stores_only_on_a_match) {
    start_with_arrays(_i);
    Object *node = new_node(77);
    HeapSlot *slot = array_slot(roots[0], 200);
    ck_assert_ptr_null(access_compare_and_exchange(slot, roots[1], node));
    ck_assert_ptr_null(access_compare_and_exchange(slot, NULL, node));
    ck_assert_ptr_eq(access_compare_and_exchange(slot, NULL, roots[1]), node);
    collect_young();
    ck_assert_int_eq(id_at(roots[0], 200), 77);
}
END_TEST

START_TEST(a_freed_shape_comes_back_zeroed) {
    Shape *first = shape_allocate(), *second = shape_allocate();
    ck_assert_ptr_ne(first, second);
    ck_assert_ptr_eq(header_shape(shape_header(second) | HEADER_LOCKED), second);
    first->instance_size = 16;
    shape_free(first);
    ck_assert_ptr_eq(shape_allocate(), first);
    ck_assert_uint_eq(first->instance_size, 0);
}
END_TEST

START_TEST(the_shape_space_runs_out) {
    size_t count = 0;
    while (shape_allocate()) count++;
    ck_assert_uint_eq(count, (SHAPE_SPACE_END - SHAPE_SPACE_START) / SHAPE_CELL_SIZE);
}
END_TEST

TCase *access_tests(void) {
    TCase *tests = tcase_create("access");
    tcase_add_loop_test(tests, a_copy_keeps_young_objects_alive, 0, mock_configurations());
    tcase_add_loop_test(tests, overlapping_copies_act_as_memmove, 0, mock_configurations());
    tcase_add_loop_test(tests, a_clone_has_the_contents_but_not_the_header, 0, mock_configurations());
    tcase_add_loop_test(tests, compare_and_exchange_stores_only_on_a_match, 0, mock_configurations());
    tcase_add_test(tests, a_freed_shape_comes_back_zeroed);
    tcase_add_test(tests, the_shape_space_runs_out);
    return tests;
}
