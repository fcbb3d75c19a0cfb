// The four strengths of reference and the weak roots. Most tests run with young collections and with full ones.
#include "tests/unit/gc/mock_host.h"

enum { REFERENT, SOFT, WEAK, FINAL, PHANTOM, OTHER };

static void (*collect)(void);

static void start(int index) {
    // ZGC and LXR settle references only when they trace the whole heap.
    const Configuration *row = &configurations[index / 2];
    collect = index % 2 || row->moves_concurrently || row->has_lines ? collect_full : collect_young;
    mock_start(mock_configuration(index / 2, 16 * MB));
    collect_full(); // The soft references' policy needs one collection to learn how much is free.
    new_node(-1);   // Garbage, so that a compaction moves the rest.
    push_node(&roots[REFERENT], 0);
    push_node(&roots[REFERENT], 1);
}

static void refer(int root, ReferenceStrength strength) { roots[root] = new_reference(strength, &roots[REFERENT]); }
static Object *referent(int root) { return get_field(roots[root], REFERENCE_REFERENT); }

// Empties the pending list as the reference handler does, and returns a bit for each root whose Reference was on it.
static unsigned take_pending(void) {
    unsigned found = 0;
    while (first_pending()) {
        Object *reference = first_pending();
        root_store(&pending_references, get_field(reference, REFERENCE_DISCOVERED));
        set_field(reference, REFERENCE_DISCOVERED, NULL);
        int root = SOFT;
        while (root <= OTHER && roots[root] != reference) root++;
        ck_assert_uint_eq(found & 1u << root, 0);
        found |= 1u << root;
    }
    return found;
}

START_TEST(references_follow_a_live_referent) {
    start(_i);
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) refer(SOFT + strength, strength);
    roots[OTHER] = set_weak(roots[REFERENT]); // Reached only after the References have been.
    roots[REFERENT] = NULL;
    for (int round = 0; round < 20; round++) collect();
    for (int root = SOFT; root <= PHANTOM; root++) ck_assert_ptr_eq(referent(root), roots[OTHER]);
    ck_assert_ptr_eq(get_weak(), roots[OTHER]);
    ck_assert_uint_eq(take_pending(), 0);
}
END_TEST

START_TEST(weak_and_phantom_references_are_cleared_once) {
    start(_i);
    refer(WEAK, STRENGTH_WEAK);
    refer(PHANTOM, STRENGTH_PHANTOM);
    new_reference(STRENGTH_WEAK, &roots[REFERENT]); // Dead itself, so never enqueued.
    set_weak(roots[REFERENT]);
    roots[REFERENT] = NULL;
    collect();
    ck_assert(!referent(WEAK) && !referent(PHANTOM) && !get_weak());
    ck_assert_uint_eq(take_pending(), 1 << WEAK | 1 << PHANTOM);
    collect();
    ck_assert_uint_eq(take_pending(), 0);
}
END_TEST

START_TEST(the_pending_list_keeps_what_was_not_yet_taken) {
    start(_i);
    for (int root = WEAK; root <= PHANTOM; root++) {
        roots[REFERENT] = new_node(root);
        refer(root, STRENGTH_WEAK);
        roots[REFERENT] = NULL;
        collect();
    }
    ck_assert_uint_eq(take_pending(), 1 << WEAK | 1 << FINAL | 1 << PHANTOM);
}
END_TEST

START_TEST(finalization_comes_after_weak_and_before_phantom) {
    start(_i);
    for (int strength = STRENGTH_WEAK; strength <= STRENGTH_PHANTOM; strength++) refer(SOFT + strength, strength);
    set_weak(roots[REFERENT]);
    roots[REFERENT] = NULL;
    collect();
    ck_assert_uint_eq(take_pending(), 1 << WEAK | 1 << FINAL);
    ck_assert_ptr_null(referent(WEAK));
    ck_assert_ptr_eq(get_field(roots[FINAL], REFERENCE_NEXT), roots[FINAL]);

    collect(); // The finalizer has not run yet.
    ck_assert_uint_eq(take_pending(), 0);
    check_list(referent(FINAL), 2);
    ck_assert_ptr_eq(get_weak(), referent(FINAL));

    roots[REFERENT] = referent(FINAL); // It runs, and resurrects its object.
    set_field(roots[FINAL], REFERENCE_REFERENT, NULL);
    collect();
    ck_assert_uint_eq(take_pending(), 0);
    ck_assert_ptr_eq(referent(PHANTOM), roots[REFERENT]);

    roots[REFERENT] = NULL;
    collect();
    ck_assert_uint_eq(take_pending(), 1 << PHANTOM);
    ck_assert_ptr_null(get_weak());
}
END_TEST

START_TEST(finalizable_objects_in_a_cycle_are_finalized_together) {
    start(_i);
    if (gc_barriers.set & BARRIER_STORE_FIELD_LOG) collect = collect_full; // Counting alone finds no cycle.
    refer(FINAL, STRENGTH_FINAL);
    roots[REFERENT] = get_field(roots[REFERENT], NODE_LEFT);
    set_field(roots[REFERENT], NODE_RIGHT, referent(FINAL));
    refer(OTHER, STRENGTH_FINAL);
    roots[REFERENT] = NULL;
    collect();
    ck_assert_uint_eq(take_pending(), 1 << FINAL | 1 << OTHER);
    ck_assert_ptr_eq(get_field(referent(FINAL), NODE_LEFT), referent(OTHER));
}
END_TEST

START_TEST(a_soft_referent_stays_until_it_has_long_been_unused) {
    start(_i);
    refer(SOFT, STRENGTH_SOFT);
    refer(WEAK, STRENGTH_WEAK);
    roots[REFERENT] = NULL;
    collect();
    check_list(referent(SOFT), 2);
    ck_assert_ptr_eq(referent(WEAK), referent(SOFT));
    *long_field(roots[SOFT], REFERENCE_TIMESTAMP) = soft_clock - 17000; // More than a second for each megabyte.
    collect();
    ck_assert(!referent(SOFT) && !referent(WEAK));
    ck_assert_uint_eq(take_pending(), 1 << SOFT | 1 << WEAK);
}
END_TEST

START_TEST(soft_references_are_cleared_before_allocation_fails) {
    start(2 * _i);
    roots[REFERENT] = new_bytes(9 * MB);
    refer(SOFT, STRENGTH_SOFT);
    roots[REFERENT] = NULL;
    collect_full();
    ck_assert_ptr_nonnull(referent(SOFT));
    ck_assert_ptr_nonnull(new_bytes(9 * MB));
    ck_assert_uint_eq(take_pending(), 1 << SOFT);
}
END_TEST

START_TEST(a_full_metaspace_clears_soft_references_only_as_its_last_resort) {
    start(2 * _i);
    refer(SOFT, STRENGTH_SOFT);
    roots[REFERENT] = NULL;
    gc_collect(&mutator, GC_CAUSE_METADATA_THRESHOLD);
    ck_assert_ptr_nonnull(referent(SOFT));
    gc_collect(&mutator, GC_CAUSE_METADATA_CLEAR_SOFT);
    ck_assert_ptr_null(referent(SOFT));
}
END_TEST

START_TEST(a_class_outlasts_its_instances_and_their_finalizers) {
    start(2 * _i);
    roots[REFERENT] = new_plugin();
    push_node(&roots[OTHER], 0);
    set_field(root_load(&plugin_mirror), MIRROR_TAIL, roots[OTHER]);
    roots[OTHER] = NULL;
    refer(FINAL, STRENGTH_FINAL);
    collect_full();
    roots[REFERENT] = NULL;
    collect_full();
    ck_assert_uint_eq(take_pending(), 1 << FINAL);
    ck_assert_ptr_nonnull(root_load(&plugin_mirror));
    check_list(get_field(root_load(&plugin_mirror), MIRROR_TAIL), 1);

    roots[FINAL] = NULL;
    collect_young();
    if (configurations[_i].has_young) ck_assert_ptr_nonnull(root_load(&plugin_mirror));
    collect_full();
    ck_assert_ptr_null(root_load(&plugin_mirror));
}
END_TEST

TCase *reference_tests(void) {
    TCase *tests = tcase_create("references");
    int count = 2 * mock_collecting_configurations();
    tcase_add_loop_test(tests, references_follow_a_live_referent, 0, count);
    tcase_add_loop_test(tests, weak_and_phantom_references_are_cleared_once, 0, count);
    tcase_add_loop_test(tests, the_pending_list_keeps_what_was_not_yet_taken, 0, count);
    tcase_add_loop_test(tests, finalization_comes_after_weak_and_before_phantom, 0, count);
    tcase_add_loop_test(tests, finalizable_objects_in_a_cycle_are_finalized_together, 0, count);
    tcase_add_loop_test(tests, a_soft_referent_stays_until_it_has_long_been_unused, 0, count);
    tcase_add_loop_test(tests, soft_references_are_cleared_before_allocation_fails, 0, count / 2);
    tcase_add_loop_test(tests, a_full_metaspace_clears_soft_references_only_as_its_last_resort, 0, count / 2);
    tcase_add_loop_test(tests, a_class_outlasts_its_instances_and_their_finalizers, 0, count / 2);
    return tests;
}
