// What is particular to reference counting. All of these run without the backup trace, unless they ask for it.
#include <signal.h>

#include "tests/unit/gc/mock_host.h"

static CountingWork latest;

static void note_work(const Event *event) {
    if (event->kind == EVENT_COUNTED) latest = *event->counting;
}

static void start(bool narrow, size_t heap_size, bool collect_cycles) {
    GcOptions options = mock_options_for("RefCount", narrow, heap_size);
    options.collect_cycles = collect_cycles;
    mock_start(options);
    events_listen(note_work);
}

static void make_cycle(Object **root) {
    *root = NULL;
    REQUIRE(push_node(root, 0) && push_node(root, 1));
    set_field(get_field(*root, NODE_LEFT), NODE_LEFT, *root);
}

START_TEST(a_dropped_chain_is_freed_in_one_pause) {
    enum { LENGTH = 1000000 };
    start(_i, 64 * MB, false);
    push_node(&roots[0], 0);
    set_weak(roots[0]);
    roots[1] = new_reference(STRENGTH_WEAK, &roots[0]);
    for (int64_t id = 1; id < LENGTH; id++) REQUIRE(push_node(&roots[0], id));
    collect_full();
    check_list(roots[0], LENGTH);
    roots[0] = NULL;
    collect_full();
    ck_assert_uint_eq(latest.freed_objects, LENGTH);
    ck_assert(!get_weak() && !get_field(roots[1], REFERENCE_REFERENT));
    ck_assert_ptr_eq(first_pending(), roots[1]);
    ck_assert_uint_eq(gc_usage().used, object_size(roots[1]));
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

START_TEST(a_dropped_cycle_leaks_until_it_is_cut) {
    start(_i, 8 * MB, false);
    make_cycle(&roots[0]);
    set_weak(roots[0]);
    roots[0] = NULL;
    for (int round = 0; round < 3; round++) collect_full();
    ck_assert_uint_eq(gc_usage().used, (size_t)2 * NODE_SIZE);
    set_field(get_weak(), NODE_LEFT, NULL);
    collect_full();
    ck_assert_uint_eq(gc_usage().used, 0);
}
END_TEST

START_TEST(cycles_fill_the_heap_unless_they_are_traced) {
    bool collect_cycles = _i;
    start(true, 4 * MB, collect_cycles);
    size_t made = 0;
    for (Object *node; made < 40 * MB && (node = new_node(0)); made += NODE_SIZE) set_field(node, NODE_LEFT, node);
    ck_assert(collect_cycles ? made == 40 * MB : made <= 4 * MB);
}
END_TEST

START_TEST(garbage_without_cycles_needs_no_trace) {
    start(_i, 4 * MB, true);
    for (int64_t id = 0; id < 1000000; id++) {
        if (id % 1000 == 0) roots[0] = NULL;
        REQUIRE(push_node(&roots[0], id));
    }
    ck_assert_uint_gt(young_pauses, 5);
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

START_TEST(a_count_beyond_the_header_stays_exact) {
    enum { HOLDERS = 100 };
    start(_i, 8 * MB, false);
    roots[0] = new_array(HOLDERS);
    set_weak(new_node(7));
    for (int i = 0; i < HOLDERS; i++) access_store(array_slot(roots[0], i), get_weak());
    for (int i = 0; i < HOLDERS; i++) {
        collect_full();
        REQUIRE(get_weak() && node_id(get_weak()) == 7);
        access_store(array_slot(roots[0], i), NULL);
    }
    collect_full();
    ck_assert_ptr_null(get_weak());
}
END_TEST

START_TEST(a_slot_is_logged_once_between_pauses) {
    start(_i, 8 * MB, false);
    roots[0] = new_node(0);
    collect_full();
    for (int id = 1; id <= 100; id++) set_field(roots[0], NODE_LEFT, new_node(id));
    collect_full();
    ck_assert_uint_eq(latest.new_objects, 100);
    ck_assert_uint_eq(latest.changed_slots, 1);
    ck_assert_uint_eq(latest.freed_objects, 99);
}
END_TEST

enum { RACERS = 4, CONTESTED_SLOTS = 64 };

static void *store_into_shared_array(void *racer) {
    mock_attach();
    for (int i = 0; i < 200000; i++) {
        Object *node = new_node(i);
        HeapSlot *slot = array_slot(roots[0], i % CONTESTED_SLOTS);
        if ((uintptr_t)racer % 2)
            access_store(slot, node);
        else
            access_compare_and_exchange(slot, access_load(slot), node);
    }
    mock_detach();
    return NULL;
}

START_TEST(racing_stores_leave_exact_counts) {
    start(_i, 2 * MB, false);
    roots[0] = new_array(CONTESTED_SLOTS);
    mock_detach();
    pthread_t threads[RACERS];
    for (uintptr_t i = 0; i < RACERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, store_into_shared_array, (void *)i), 0);
    for (size_t i = 0; i < RACERS; i++) pthread_join(threads[i], NULL);
    mock_attach();
    roots[0] = NULL;
    collect_full();
    ck_assert_uint_eq(gc_usage().used, 0);
}
END_TEST

START_TEST(a_revived_reference_is_settled_too) {
    start(_i, 8 * MB, false);
    collect_full();
    roots[0] = new_node(0);
    roots[0] = new_reference(STRENGTH_WEAK, &roots[0]);
    roots[0] = new_reference(STRENGTH_SOFT, &roots[0]);
    collect_full();
    ck_assert_uint_eq(latest.freed_objects, 1);
    ck_assert_ptr_eq(first_pending(), get_field(roots[0], REFERENCE_REFERENT));
    ck_assert_ptr_null(get_field(first_pending(), REFERENCE_REFERENT));
}
END_TEST

// Adds a reference to an old object, or drops one.
static void skip_the_barrier(int adds) {
    start(true, 8 * MB, false);
    roots[0] = new_node(0);
    roots[1] = new_bytes(8);
    if (!adds) set_field(roots[0], NODE_LEFT, roots[1]);
    collect_full();
    slot_write(true, object_slot(roots[0], NODE_LEFT), adds ? roots[1] : NULL);
    roots[1] = NULL;
    collect_full();
}

START_TEST(the_verifier_checks_the_counts) {
    check_process(skip_the_barrier, _i, 128 + SIGABRT,
                  _i ? "wrong count: .* of Node 0x.* holds byte\\[\\] 0x.*, whose count of 0 is too low"
                     : "wrong count: byte\\[\\] 0x.* has the count 1, and should have 0");
}
END_TEST

TCase *ref_count_tests(void) {
    TCase *tests = tcase_create("ref_count");
    tcase_add_loop_test(tests, a_dropped_chain_is_freed_in_one_pause, 0, 2);
    tcase_add_loop_test(tests, a_dropped_cycle_leaks_until_it_is_cut, 0, 2);
    tcase_add_loop_test(tests, cycles_fill_the_heap_unless_they_are_traced, 0, 2);
    tcase_add_loop_test(tests, garbage_without_cycles_needs_no_trace, 0, 2);
    tcase_add_loop_test(tests, a_count_beyond_the_header_stays_exact, 0, 2);
    tcase_add_loop_test(tests, a_slot_is_logged_once_between_pauses, 0, 2);
    tcase_add_loop_test(tests, racing_stores_leave_exact_counts, 0, 2);
    tcase_add_loop_test(tests, a_revived_reference_is_settled_too, 0, 2);
    tcase_add_loop_test(tests, the_verifier_checks_the_counts, 0, 2);
    return tests;
}
