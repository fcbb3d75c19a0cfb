// What is particular to LXR: freeing by counts, and the traces that back them up.
#include "gc/lxr/immix.h"
#include "gc/schedule/slow_path.h"
#include "tests/unit/gc/hold.h"

static size_t moved, traces;

static void listen(const Event *event) {
    if (event->kind == EVENT_COUNTED) moved += event->counting->defragmented;
    if (event->kind == EVENT_PAUSE_END) traces += text_equals(event->name, "Pause Count (Concurrent Start)");
}

static void start(int narrow, size_t heap_size) {
    GcOptions options = mock_options_for("LXR", narrow, heap_size);
    options.parallel_gc_threads = narrow ? 3 : 1;
    options.stress_interval = UINT64_MAX; // Freed memory is poisoned.
    mock_start(options);
    events_listen(listen);
}

static void await_lazy_work(void) {
    while (gc_cycle_is_running()) hold_yield();
}

static void count(void) {
    gc_collect_young(&mutator, GC_CAUSE_YOUNG_REQUEST);
    await_lazy_work();
}

static void trace(void) { slow_path_collect_concurrently(&mutator, GC_CAUSE_STRESS); }

static void build_list(Object **root, int64_t length) {
    for (int64_t id = 0; id < length; id++) REQUIRE(push_node(root, id));
}

START_TEST(young_garbage_is_never_counted) {
    start(_i, 16 * MB);
    build_list(&roots[0], 1000);
    roots[0] = NULL;
    count();
    ck_assert_uint_eq(gc_usage().used, 0);
}
END_TEST

START_TEST(only_the_first_and_the_last_value_of_a_slot_count) {
    start(_i, 16 * MB);
    for (int i = 0; i < 3; i++) roots[i] = new_node(i);
    set_field(roots[0], NODE_LEFT, roots[1]);
    count();
    ck_assert_uint_eq(count_get(immix.counts, roots[1]), 2); // One is for its root.
    for (int i = 0; i < 100; i++) set_field(roots[0], NODE_LEFT, roots[1 + i % 2]);
    count();
    ck_assert_uint_eq(count_get(immix.counts, roots[1]), 1);
    ck_assert_uint_eq(count_get(immix.counts, roots[2]), 2);
}
END_TEST

START_TEST(an_old_list_is_freed_with_no_trace) {
    start(_i, 16 * MB);
    build_list(&roots[0], 5000);
    roots[1] = new_array(100000);
    count();
    ck_assert_uint_ge(gc_usage().used, 5000 * NODE_SIZE + 400000);
    roots[0] = roots[1] = NULL;
    count();
    ck_assert_uint_eq(gc_usage().used, 0);
    ck_assert_uint_eq(traces + full_pauses, 0);
}
END_TEST

START_TEST(a_trace_frees_cycles_and_stuck_counts) {
    start(_i, 16 * MB);
    build_list(&roots[0], 2);
    set_field(get_field(roots[0], NODE_LEFT), NODE_LEFT, roots[0]);
    roots[1] = new_array(2 * COUNT_STUCK);
    roots[2] = new_bytes(100 * KB);
    for (size_t i = 0; i < 2 * COUNT_STUCK; i++) access_store(array_slot(roots[1], i), roots[2]);
    count();
    roots[0] = roots[1] = roots[2] = NULL;
    count();
    ck_assert_uint_gt(gc_usage().used, 100 * KB);
    trace();
    ck_assert_uint_eq(gc_usage().used, 0);
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

START_TEST(a_trace_clears_references_and_unloads_classes) {
    start(_i, 16 * MB);
    roots[0] = set_weak(new_plugin());
    roots[1] = new_reference(STRENGTH_WEAK, &roots[0]);
    count();
    roots[0] = NULL;
    trace();
    ck_assert(!get_weak() && !get_field(roots[1], REFERENCE_REFERENT) && !root_load(&plugin_mirror));
    ck_assert_ptr_eq(first_pending(), roots[1]);
    roots[1] = NULL;
    count();
    count();
    ck_assert_ptr_null(get_field(first_pending(), REFERENCE_REFERENT));
}
END_TEST

// The list hangs from one slot at a time, and its old holder dies while the marking is under way.
START_TEST(a_list_cannot_hide_from_a_trace) {
    start(_i, 16 * MB);
    build_list(&roots[1], 20000);
    for (int round = 0; round < 40; round++) {
        roots[0] = new_array(round % 2 ? 1 : 1000);
        access_store(array_slot(roots[0], 0), roots[1]);
        roots[1] = NULL;
        gc_collector->collect(&mutator, GC_CAUSE_STRESS, round % 4 ? COLLECT_YOUNG : COLLECT_CONCURRENT);
        roots[1] = access_load(array_slot(roots[0], 0));
        if (round % 3) access_store(array_slot(roots[0], 0), NULL);
        if (round % 8 == 7) await_lazy_work();
    }
    check_list(roots[1], 20000);
}
END_TEST

// One node in eight stays, so every line is in use. A pinned array lies among them.
START_TEST(a_trace_empties_fragmented_blocks) {
    enum { COUNT = 64 * 1024, PINNED = 800 };
    start(_i, 32 * MB);
    roots[0] = new_array(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        Object *object = i == PINNED ? new_bytes(8) : new_node((int64_t)i);
        access_store(array_slot(roots[0], i), object);
    }
    count();
    for (size_t i = 0; i < COUNT; i++)
        if (i % 8 != 0) access_store(array_slot(roots[0], i), NULL);
    count();
    roots[1] = access_load(array_slot(roots[0], PINNED));
    roots[2] = set_weak(access_load(array_slot(roots[0], 8)));
    Object *pinned = gc_pin(&mutator, &roots[1]);
    size_t before = gc_usage().used;
    trace();
    ck_assert_uint_gt(moved, COUNT / 16 * NODE_SIZE);
    ck_assert_uint_lt(gc_usage().used, before - MB);
    ck_assert(roots[1] == pinned && get_weak() == roots[2] && access_load(array_slot(roots[0], 8)) == roots[2]);
    for (size_t i = 0; i < COUNT; i += 8)
        REQUIRE(i == PINNED || node_id(access_load(array_slot(roots[0], i))) == (int64_t)i);

    gc_unpin(&mutator, pinned);
    roots[0] = roots[1] = roots[2] = NULL;
    count();
    ck_assert_uint_lt(gc_usage().used, KB); // The copies have their counts. The weak root has made one stick.
    ck_assert_uint_eq(full_pauses, 0);
}
END_TEST

TCase *lxr_tests(void) {
    TCase *tests = tcase_create("lxr");
    tcase_add_loop_test(tests, young_garbage_is_never_counted, 0, 2);
    tcase_add_loop_test(tests, only_the_first_and_the_last_value_of_a_slot_count, 0, 2);
    tcase_add_loop_test(tests, an_old_list_is_freed_with_no_trace, 0, 2);
    tcase_add_loop_test(tests, a_trace_frees_cycles_and_stuck_counts, 0, 2);
    tcase_add_loop_test(tests, a_trace_clears_references_and_unloads_classes, 0, 2);
    tcase_add_loop_test(tests, a_list_cannot_hide_from_a_trace, 0, 2);
    tcase_add_loop_test(tests, a_trace_empties_fragmented_blocks, 0, 2);
    return tests;
}
