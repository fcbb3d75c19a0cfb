// What is particular to Serial: where objects go, and when.
#include <sys/mman.h>

#include "gc/collector.h"
#include "gc/heap/generations.h"
#include "gc/heap/memory.h"
#include "support/cpu.h"
#include "tests/unit/gc/mock_host.h"

static int space_of(const Object *object) {
    HeapSnapshot heap = gc_collector->snapshot();
    for (int space = 0; space < GENERATIONS_SPACE_COUNT; space++)
        if ((uintptr_t)object - heap.spaces[space].start < heap.spaces[space].usage.used) return space;
    return -1;
}

START_TEST(an_object_is_promoted_at_the_threshold) {
    GcOptions options = mock_options_for("Serial", true, 8 * MB);
    options.max_tenuring_threshold = _i;
    mock_start(options);
    roots[0] = new_node(1);
    ck_assert_int_eq(space_of(roots[0]), GENERATIONS_EDEN);
    for (int age = 1; age <= _i; age++) {
        collect_young();
        ck_assert_int_eq(space_of(roots[0]), GENERATIONS_FROM);
        ck_assert_int_eq(header_age(roots[0]->header), MIN(age, AGE_OLDEST));
    }
    collect_young();
    ck_assert_int_eq(space_of(roots[0]), _i == AGE_COUNT ? GENERATIONS_FROM : GENERATIONS_OLD);
}
END_TEST

START_TEST(a_crowded_survivor_space_lowers_the_threshold) {
    mock_start(mock_options_for("Serial", true, 30 * MB)); // Survivor spaces of 1 MB.
    roots[0] = new_bytes(600 * KB);
    collect_young();
    ck_assert_int_eq(space_of(roots[0]), GENERATIONS_FROM);
    collect_young();
    ck_assert_int_eq(space_of(roots[0]), GENERATIONS_OLD);
}
END_TEST

START_TEST(large_objects_start_old) {
    GcOptions options = mock_options_for("Serial", true, 30 * MB); // Eden of 8 MB.
    options.pretenure_size_threshold = _i ? 1000 : 0;
    mock_start(options);
    ck_assert_int_eq(space_of(new_node(0)), GENERATIONS_EDEN);
    ck_assert_int_eq(space_of(new_bytes(976)), GENERATIONS_EDEN);
    ck_assert_int_eq(space_of(new_bytes(984)), _i ? GENERATIONS_OLD : GENERATIONS_EDEN);
    ck_assert_int_eq(space_of(new_bytes(9 * MB)), GENERATIONS_OLD);
    ck_assert_uint_eq(pauses, 0);
}
END_TEST

START_TEST(a_promotion_failure_loses_nothing) {
    enum { COUNT = 200000 };
    const uint64_t marks = (uint64_t)0x7FFFFFFF << HEADER_HASH_SHIFT | HEADER_LOCKED | HEADER_QUEUE;
    mock_start(mock_options_for("Serial", _i, 30 * MB));
    roots[0] = new_bytes(19 * MB);
    for (int id = 0; id < COUNT; id++) {
        REQUIRE(push_node(&roots[1], id));
        roots[1]->header |= marks;
        if (id == 0) roots[2] = set_weak(roots[1]);
    }
    roots[3] = new_reference(STRENGTH_WEAK, &roots[2]);
    roots[2] = NULL;
    collect_young();
    ck_assert(promotion_failures == 1 && full_pauses == 1);
    check_list(roots[1], COUNT);
    for (Object *node = roots[1]; node; node = get_field(node, NODE_LEFT)) REQUIRE((node->header & marks) == marks);
    ck_assert_int_eq(node_id(get_weak()), 0);
    ck_assert_ptr_eq(get_field(roots[3], REFERENCE_REFERENT), get_weak());

    collect_young(); // The collector has learnt, and does not try again.
    ck_assert(promotion_failures == 1 && full_pauses == 2);
    roots[0] = roots[1] = NULL;
    collect_young();
    collect_young();
    ck_assert(young_pauses == 2 && full_pauses == 3);
}
END_TEST

START_TEST(megabyte_arrays_fill_both_generations) {
    mock_start(mock_options_for("Serial", _i, 64 * MB));
    int count = 0;
    for (; (roots[count] = new_bytes(1 * MB)); count++) *long_field(roots[count], 1 * MB) = count;
    ck_assert_int_ge(count, 58);
    for (int i = 0; i < count; i++) ck_assert_int_eq(*long_field(roots[i], 1 * MB), i);
}
END_TEST

START_TEST(growth_takes_few_full_collections) {
    GcOptions options = mock_options_for("Serial", true, 512 * MB);
    options.initial_heap_size = 2 * MB;
    mock_start(options);
    for (int i = 0; i < 200; i++) roots[i] = new_bytes(200 * KB);
    ck_assert_uint_le(full_pauses, 5);
    ck_assert_uint_lt(gc_usage().committed, 256 * MB);
}
END_TEST

START_TEST(stress_poisons_what_an_object_leaves) {
    GcOptions options = mock_options_for("Serial", true, 8 * MB);
    options.stress_interval = 3;
    mock_start(options);
    new_node(0);
    Object *stale = roots[0] = new_node(1);
    new_node(2);
    ck_assert_int_eq(node_id(roots[0]), 1);
    ck_assert_uint_eq(stale->header, SPACE_POISON * (UINT64_MAX / 0xFF));
}
END_TEST

static size_t committed(int space) { return gc_collector->snapshot().spaces[space].usage.committed; }

START_TEST(a_default_heap_starts_small_and_grows_only_if_much_survives) {
    GcOptions options = mock_options_for("Serial", true, 2 * GB);
    options.initial_heap_size = 0;
    mock_start(options);
    ck_assert_uint_le(gc_usage().committed, 128 * MB);
    size_t first_eden = committed(GENERATIONS_EDEN);
    while (young_pauses < 2) new_bytes(64 * KB);
    ck_assert_uint_eq(committed(GENERATIONS_EDEN), first_eden);
    roots[0] = new_bytes((int32_t)(first_eden / 4));
    collect_young();
    bool has_room_to_grow = memory_physical() / 64 >= 132 * MB;
    if (has_room_to_grow) ck_assert_uint_gt(committed(GENERATIONS_EDEN), first_eden);
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

static bool has_page(uintptr_t address) {
    unsigned char resident = 0;
    ck_assert_int_eq(mincore((void *)align_down(address, CPU_PAGE_SIZE), 1, &resident), 0);
    return resident & 1;
}

START_TEST(the_pages_for_the_first_promotion_are_there_before_the_pause) {
    mock_start(mock_options_for("Serial", true, 120 * MB)); // Eden of 32 MB.
    uintptr_t old = gc_collector->snapshot().spaces[GENERATIONS_OLD].start;
    new_node(0);
    ck_assert(!has_page(old + 2 * MB));
    for (int i = 0; i < 24 * 16; i++) new_bytes(64 * KB);
    ck_assert_uint_eq(pauses, 0);
    ck_assert(has_page(old + 16 * MB));
    ck_assert(!has_page(old + 64 * MB));
}
END_TEST

TCase *serial_tests(void) {
    TCase *tests = tcase_create("serial");
    tcase_add_loop_test(tests, an_object_is_promoted_at_the_threshold, 0, AGE_COUNT + 1);
    tcase_add_test(tests, a_crowded_survivor_space_lowers_the_threshold);
    tcase_add_loop_test(tests, large_objects_start_old, 0, 2);
    tcase_add_loop_test(tests, a_promotion_failure_loses_nothing, 0, 2);
    tcase_add_loop_test(tests, megabyte_arrays_fill_both_generations, 0, 2);
    tcase_add_test(tests, growth_takes_few_full_collections);
    tcase_add_test(tests, stress_poisons_what_an_object_leaves);
    tcase_add_test(tests, a_default_heap_starts_small_and_grows_only_if_much_survives);
    tcase_add_test(tests, the_pages_for_the_first_promotion_are_there_before_the_pause);
    return tests;
}
