// Pinned arrays stay where they are, and collections go on around them.
#include "gc/collector.h"
#include "tests/unit/gc/mock_host.h"

enum { PIN_COUNT = 12, LIST = MOCK_ROOT_COUNT - 1 };

static Object *pinned[PIN_COUNT];

// A collector that a student has just written may wait for the pins to end instead.
static bool start(int configuration) {
    mock_start(mock_configuration(configuration, 8 * MB));
    return gc_collector->respects_pins || gc_collector->never_moves;
}

static void pin_new_array(int index, int32_t length) {
    roots[index] = new_bytes(length);
    REQUIRE(roots[index]);
    pinned[index] = gc_pin(&mutator, &roots[index]);
    memset(array_elements(pinned[index]), index + 1, (size_t)length);
}

static void check_contents(Object *array, int index) {
    const char *bytes = array_elements(array);
    for (int32_t i = 0; i < array_length(array); i++) REQUIRE(bytes[i] == index + 1);
}

static void check_pinned(int count) {
    for (int i = 0; i < count; i++) {
        REQUIRE(roots[i] == pinned[i]);
        check_contents(pinned[i], i);
    }
}

static void make_garbage(size_t bytes) {
    for (size_t i = 0; i < bytes / KB; i++) REQUIRE(new_bytes(KB));
}

START_TEST(pinned_arrays_stay_through_every_kind_of_collection) {
    if (!start(_i)) return;
    int64_t nodes = 0;
    for (int i = 0; i < PIN_COUNT; i++) {
        for (int j = 0; j < 500; j++) REQUIRE(push_node(&roots[LIST], nodes++) && new_bytes(100));
        pin_new_array(i, i == 5 ? 600 << 10 : 1 << i);
        i % 4 == 3 ? collect_full() : collect_young();
        check_pinned(i + 1);
    }
    make_garbage(20 * MB);
    check_pinned(PIN_COUNT);

    for (int i = 0; i < PIN_COUNT; i++) {
        gc_unpin(&mutator, pinned[i]);
        i % 4 == 3 ? collect_full() : collect_young();
    }
    for (int i = 0; i < PIN_COUNT; i++) check_contents(roots[i], i);
    check_list(roots[LIST], nodes);
}
END_TEST

START_TEST(a_pin_is_a_root_and_is_counted) {
    if (!start(_i)) return;
    make_garbage(100 * KB);
    pin_new_array(0, 100);
    gc_pin(&mutator, &roots[0]);
    set_weak(roots[0]);
    roots[0] = NULL;
    gc_unpin(&mutator, pinned[0]);
    collect_full();
    ck_assert_ptr_eq(get_weak(), pinned[0]);
    gc_unpin(&mutator, pinned[0]);
    collect_full();
    ck_assert_ptr_null(get_weak());
}
END_TEST

// It is the last object of a nearly full eden, so nearly all the free memory lies in front of it.
START_TEST(a_pinned_array_does_not_use_up_the_heap) {
    if (!start(_i)) return;
    make_garbage(1900 * KB);
    pin_new_array(0, 100);
    make_garbage(40 * MB);
    ck_assert_uint_le(full_pauses, configurations[_i].has_young ? 1 : 20);
    int64_t count = 0;
    while (push_node(&roots[LIST], count)) count++;
    ck_assert_uint_ge(count * NODE_SIZE, gc_usage().max / 100 * 85);
    check_list(roots[LIST], count);
    check_pinned(1);
}
END_TEST

// The array has been a survivor once, and lies among objects with references.
START_TEST(a_survivor_can_be_pinned) {
    if (!start(_i)) return;
    for (int id = 0; id < 10; id++) REQUIRE(push_node(&roots[LIST], id));
    roots[0] = new_bytes(50);
    memset(array_elements(roots[0]), 1, 50);
    collect_young();
    pinned[0] = gc_pin(&mutator, &roots[0]);
    for (int i = 0; i < 9; i++) {
        REQUIRE(push_node(&roots[LIST], 10 + i));
        i % 3 == 0 ? collect_full() : collect_young();
        make_garbage(MB);
        check_pinned(1);
    }
    check_list(roots[LIST], 19);
}
END_TEST

TCase *pin_tests(void) {
    TCase *tests = tcase_create("pins");
    int count = mock_collecting_configurations();
    tcase_add_loop_test(tests, pinned_arrays_stay_through_every_kind_of_collection, 0, count);
    tcase_add_loop_test(tests, a_pin_is_a_root_and_is_counted, 0, count);
    tcase_add_loop_test(tests, a_pinned_array_does_not_use_up_the_heap, 0, count);
    tcase_add_loop_test(tests, a_survivor_can_be_pinned, 0, count);
    return tests;
}
