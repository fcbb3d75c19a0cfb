// The barriers of ZGC, Shenandoah and Pauseless against every phase. A collection is held at one point, the program
// does each thing that some barrier exists for, and then nothing may be lost. The objects lie in sparse regions, so
// they all move.
#include <malloc.h>

#include "tests/unit/gc/hold.h"

enum { LENGTH = 3, ACTED = 1000 };

// Each scenario has a slot of HOLDER that is the only way to a list, and leaves its result in a slot of RESULTS.
enum { HOLDER, RESULTS, ON_STACK, SCRATCH, SHARED, REFERENCE, OLD_ARRAY };
enum { BY_STORE, BY_EXCHANGE, BY_COPY, WRITTEN, COPIED, CLONED, FROM_STACK, FROM_ROOT, REFERENT, WEAK_ROOT, SCENARIOS };
enum { COMPARED = SCENARIOS, EMPTY, HOLDER_LENGTH };

static HeapSlot *held(int scenario) { return array_slot(roots[HOLDER], (size_t)scenario); }
static HeapSlot *result(int scenario) { return array_slot(roots[RESULTS], (size_t)scenario); }

static void make_garbage(void) { REQUIRE(new_bytes(2000)); }

static Object *new_list(void) {
    roots[SCRATCH] = NULL;
    for (int id = 0; id < LENGTH; id++) {
        make_garbage();
        REQUIRE(push_node(&roots[SCRATCH], id));
    }
    Object *list = roots[SCRATCH];
    roots[SCRATCH] = NULL;
    return list;
}

// ---- Before the collection ----

static void hold_list(int scenario) {
    Object *list = new_list();
    access_store(held(scenario), list);
}

static void build(bool is_old) {
    roots[OLD_ARRAY] = new_array(2);
    collect_full();
    roots[HOLDER] = new_array(HOLDER_LENGTH);
    for (int scenario = BY_STORE; scenario <= WEAK_ROOT; scenario++) hold_list(scenario);
    roots[SHARED] = new_list();
    access_store(held(COMPARED), roots[SHARED]);
    roots[SCRATCH] = access_load(held(REFERENT));
    roots[REFERENCE] = new_reference(STRENGTH_WEAK, &roots[SCRATCH]);
    roots[SCRATCH] = NULL;
    if (is_old) collect_full();

    roots[ON_STACK] = access_load(held(FROM_STACK));
    root_store(&global_root, access_load(held(FROM_ROOT)));
    set_weak(access_load(held(WEAK_ROOT)));
    for (int scenario = FROM_STACK; scenario <= WEAK_ROOT; scenario++) access_store(held(scenario), NULL);
}

// ---- While it is held ----

// RESULTS is new, so the collection does not look into it.
static void hide_in_a_new_object(void) {
    for (int scenario = BY_STORE; scenario <= BY_COPY; scenario++)
        access_store(result(scenario), access_load(held(scenario)));
    access_store(held(BY_STORE), NULL);
    Object *list = access_load(result(BY_EXCHANGE));
    REQUIRE(access_compare_and_exchange(held(BY_EXCHANGE), list, NULL) == list);
    access_copy(held(BY_COPY), held(EMPTY), 1);

    access_store(result(FROM_STACK), roots[ON_STACK]);
    roots[ON_STACK] = NULL;
    access_store(result(FROM_ROOT), root_load(&global_root));
    root_store(&global_root, NULL);
}

static void read_weak_slots(void) {
    access_store(result(REFERENT), access_load_referent(object_slot(roots[REFERENCE], REFERENCE_REFERENT)));
    access_store(result(WEAK_ROOT), root_load_weak(&weak_roots[0]));
}

// None of these slots has been read since the collection began.
static void use_objects_that_move(void) {
    REQUIRE(access_compare_and_exchange(held(COMPARED), roots[SHARED], roots[SHARED]) == roots[SHARED]);
    access_copy(result(COPIED), held(COPIED), 1);
    Object *clone = new_array(HOLDER_LENGTH);
    access_clone(clone, roots[HOLDER]);
    access_store(result(CLONED), clone);
    for (Object *node = access_load(held(WRITTEN)); node; node = get_field(node, NODE_LEFT))
        *long_field(node, NODE_ID) += ACTED;
}

// The first slot has been written before, and the second never.
static void give_young_objects_to_old_ones(void) {
    for (size_t i = 0; i < 2; i++) {
        Object *list = new_list();
        access_store(array_slot(roots[OLD_ARRAY], i), list);
    }
    Object *list = new_list();
    access_store(held(EMPTY), list);
}

// ---- Afterwards ----

static void check(bool weak_may_be_null) {
    for (int scenario = BY_STORE; scenario < SCENARIOS; scenario++) {
        Object *list = access_load(result(scenario));
        if (scenario == WRITTEN || (scenario >= REFERENT && !list && weak_may_be_null)) continue;
        check_list(scenario == CLONED ? access_load(array_slot(list, CLONED)) : list, LENGTH);
    }
    ck_assert_ptr_eq(access_load(result(COPIED)), access_load(held(COPIED)));
    ck_assert_ptr_eq(access_load(held(COMPARED)), roots[SHARED]);
    ck_assert_ptr_eq(get_field(roots[REFERENCE], REFERENCE_REFERENT), access_load(result(REFERENT)));
    ck_assert_ptr_eq(get_weak(), access_load(result(WEAK_ROOT)));
    int64_t id = ACTED + LENGTH;
    for (Object *node = access_load(held(WRITTEN)); node; node = get_field(node, NODE_LEFT))
        ck_assert_int_eq(node_id(node), --id);
    ck_assert_int_eq(id, ACTED);
    for (size_t i = 0; i < 2; i++) check_list(access_load(array_slot(roots[OLD_ARRAY], i)), LENGTH);
    check_list(access_load(held(EMPTY)), LENGTH);
}

typedef struct {
    int configuration;
    CollectionScope scope;
    bool is_old;
    int points;
} Case;

// ZGC has 4 concurrent phases in a young cycle and 5 in an old one. Shenandoah has 9, and Pauseless 6.
static const Case cases[] = {
    {0, COLLECT_YOUNG, false, 8}, {0, COLLECT_YOUNG, true, 8},  {0, COLLECT_FULL, false, 26},
    {1, COLLECT_FULL, true, 26},  {2, COLLECT_FULL, false, 18}, {3, COLLECT_FULL, true, 18},
    {4, COLLECT_FULL, false, 12}, {5, COLLECT_FULL, true, 12},
};

static void run_case(const Case *row, int point) {
    hold_start(moving_options(row->configuration, 16 * MB));
    build(row->is_old);
    bool is_held = hold_at_point(row->scope, point);
    ck_assert(is_held || point >= row->points);
    roots[RESULTS] = new_array(SCENARIOS);
    use_objects_that_move();
    hide_in_a_new_object();
    read_weak_slots();
    give_young_objects_to_old_ones();
    hold_finish();

    // The weak slots are read before any marking that could find their objects dead has ended.
    bool weak_may_be_null = row->scope == COLLECT_FULL && point > (row->configuration < 4 ? 3 : 2);
    collect_young();
    check(weak_may_be_null);
    collect_young();
    collect_full();
    check(weak_may_be_null);
}

// The last point of each case lies after the collection's end.
START_TEST(nothing_is_lost_at_any_point) {
    const Case *row = cases;
    int point = _i;
    for (; point > row->points; row++) point -= row->points + 1;
    run_case(row, point);
}
END_TEST

// ---- A marker that falls behind ----

enum { MANY_STORES = 500000 };

static size_t malloc_bytes_in_use(void) { return mallinfo2().uordblks; }

// Each store logs a white object, and nothing drains the log. Halfway, others are logged for the only time.
START_TEST(the_log_stays_small_and_loses_nothing) {
    hold_start(moving_options(_i, 16 * MB));
    build(true);
    hold_at_phase(COLLECT_FULL, name_for("O: Concurrent Mark", "Concurrent marking", "Concurrent Mark"));
    roots[RESULTS] = new_array(SCENARIOS);
    size_t before = malloc_bytes_in_use();
    for (int i = 0; i < MANY_STORES; i++) {
        if (i == MANY_STORES / 2) hide_in_a_new_object();
        access_store(held(WRITTEN), access_load(held(WRITTEN)));
    }
    ck_assert_uint_le(malloc_bytes_in_use(), before + MB);
    hold_finish();
    collect_full();
    for (int scenario = BY_STORE; scenario <= BY_COPY; scenario++) check_list(access_load(result(scenario)), LENGTH);
}
END_TEST

// ---- A finalizer's object, while references are settled ----

static void hold_before_references(void) {
    hold_at_phase(COLLECT_FULL, name_for("O: Concurrent Process Non-Strong", "Concurrent weak references",
                                         "Concurrent Process Non-Strong"));
}

START_TEST(a_dead_referent_reads_as_null_before_it_is_cleared) {
    hold_start(moving_options(_i, 16 * MB));
    roots[SCRATCH] = set_weak(new_list());
    roots[REFERENCE] = new_reference(STRENGTH_WEAK, &roots[SCRATCH]);
    roots[SCRATCH] = NULL;
    hold_before_references();
    ck_assert_ptr_nonnull(get_field(roots[REFERENCE], REFERENCE_REFERENT));
    ck_assert_ptr_null(access_load_referent(object_slot(roots[REFERENCE], REFERENCE_REFERENT)));
    ck_assert_ptr_null(root_load_weak(&weak_roots[0]));
    hold_finish();
    ck_assert_ptr_eq(first_pending(), roots[REFERENCE]);
}
END_TEST

static void *read_weak_root(UNUSED void *argument) {
    mock_attach();
    STORE_RELEASE(&roots[SHARED], roots[REFERENCE]);
    roots[RESULTS] = root_load_weak(&weak_roots[0]);
    mock_detach();
    return NULL;
}

START_TEST(a_weak_root_waits_for_a_resurrection) {
    hold_start(moving_options(_i, 16 * MB));
    roots[SCRATCH] = set_weak(new_list());
    roots[REFERENCE] = new_reference(STRENGTH_FINAL, &roots[SCRATCH]);
    roots[SCRATCH] = NULL;
    hold_before_references();
    pthread_t reader;
    ck_assert_int_eq(pthread_create(&reader, NULL, read_weak_root, NULL), 0);
    while (!LOAD_ACQUIRE(&roots[SHARED])) hold_yield();
    hold_finish();
    pthread_join(reader, NULL);
    check_list(roots[RESULTS], LENGTH);
    ck_assert_ptr_eq(get_field(roots[REFERENCE], REFERENCE_REFERENT), roots[RESULTS]);
}
END_TEST

// The collection is held, so a read that waited for the verdict would never return.
START_TEST(a_weak_reference_does_not_wait_for_a_resurrection) {
    hold_start(moving_options(_i, 16 * MB));
    roots[SCRATCH] = new_list();
    roots[REFERENCE] = new_reference(STRENGTH_FINAL, &roots[SCRATCH]);
    roots[HOLDER] = new_reference(STRENGTH_WEAK, &roots[SCRATCH]);
    roots[SCRATCH] = NULL;
    hold_before_references();
    ck_assert_ptr_null(access_load_referent(object_slot(roots[HOLDER], REFERENCE_REFERENT)));
    hold_finish();
    ck_assert_ptr_null(get_field(roots[HOLDER], REFERENCE_REFERENT));
    check_list(get_field(roots[REFERENCE], REFERENCE_REFERENT), LENGTH);
}
END_TEST

TCase *phase_tests(void) {
    TCase *tests = tcase_create("phases");
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) count += cases[i].points + 1;
    tcase_add_loop_test(tests, nothing_is_lost_at_any_point, 0, count);
    tcase_add_loop_test(tests, the_log_stays_small_and_loses_nothing, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, a_dead_referent_reads_as_null_before_it_is_cleared, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, a_weak_root_waits_for_a_resurrection, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, a_weak_reference_does_not_wait_for_a_resurrection, 0, mock_moving_configurations());
    return tests;
}
