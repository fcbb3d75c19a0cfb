// Seeded random graphs. Every change is made both in the heap and in a shadow graph in the C heap, and the two are
// compared from the roots. An object's identity hash is its index in the shadow, so a lost hash fails the comparison.
#include "tests/unit/gc/mock_host.h"

enum { SEEDS = 4, THREADS = 4, ROOTS_PER_GRAPH = MOCK_ROOT_COUNT / THREADS };

#define LOCK_BITS (HEADER_LOCKED | HEADER_QUEUE)

typedef struct {
    size_t size;
    uint32_t slot_count;
    uint32_t *targets; // Shadow indices. 0 is null.
} Shadow;

typedef struct {
    uint64_t random;
    int steps;
    bool has_large_arrays; // Of over half a megabyte.
    Object **roots;
    Root *weak_roots;
    uint32_t shadow_roots[ROOTS_PER_GRAPH], shadow_weak_roots[ROOTS_PER_GRAPH];
    VECTOR(Shadow) shadows;
} Graph;

static uint32_t below(Graph *graph, uint32_t bound) {
    graph->random = graph->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(graph->random >> 33) % bound;
}

static uint32_t index_of(const Object *object) {
    return object ? (object->header >> HEADER_HASH_SHIFT) & ((1u << HEADER_HASH_BITS) - 1) : 0;
}

static HeapSlot *slot_at(Object *object, uint32_t index) {
    switch (object_shape(object)->kind) {
    case SHAPE_INSTANCE: return object_slot(object, index ? NODE_RIGHT : NODE_LEFT);
    case SHAPE_EXTENDED: return object_slot(object, index ? MIRROR_TAIL + (index - 1) * slot_size() : MIRROR_FIELD);
    default: return array_slot(object, index);
    }
}

static Object *make_object(Graph *graph) {
    uint32_t index = (uint32_t)graph->shadows.count, kind = below(graph, 100);
    uint32_t length = below(graph, below(graph, 50) == 0 ? 3000 : 12), slot_count = 0;
    Object *object;
    if (kind < 55) {
        object = new_node(index);
        slot_count = 2;
    } else if (kind < 75) {
        if (graph->has_large_arrays && below(graph, 600) == 0) length = 140000;
        object = new_array((int32_t)length);
        slot_count = length;
    } else if (kind < 80) {
        object = new_mirror(length);
        slot_count = length + 1;
    } else {
        object = new_bytes((int32_t)length * 29);
    }
    REQUIRE(object);
    if (kind >= 80) memset(array_elements(object), (uint8_t)index, (size_t)array_length(object));
    object->header |= (uint64_t)index << HEADER_HASH_SHIFT | (index & LOCK_BITS);
    VECTOR_PUSH(&graph->shadows,
                (Shadow){object_size(object), slot_count, allocate_zeroed(slot_count + 1, sizeof(uint32_t))});
    return object;
}

// Follows a few random edges from a random root.
static Object *pick(Graph *graph) {
    Object *object = graph->roots[below(graph, ROOTS_PER_GRAPH)];
    for (uint32_t hops = below(graph, 6); object && hops > 0; hops--) {
        uint32_t slot_count = graph->shadows.items[index_of(object)].slot_count;
        Object *next = slot_count ? access_load(slot_at(object, below(graph, slot_count))) : NULL;
        if (next) object = next;
    }
    return object;
}

static void link_objects(Graph *graph, Object *from, Object *to) {
    Shadow *shadow = &graph->shadows.items[index_of(from)];
    if (shadow->slot_count == 0) return;
    uint32_t index = below(graph, shadow->slot_count);
    access_store(slot_at(from, index), to);
    shadow->targets[index] = index_of(to);
}

static void mutate(Graph *graph) {
    Object *object = make_object(graph);
    uint32_t choice = below(graph, 100), root = below(graph, ROOTS_PER_GRAPH);
    if (choice < 70) link_objects(graph, object, pick(graph));
    if (choice < 50) link_objects(graph, pick(graph), object);
    if (choice % 10 == 0) link_objects(graph, pick(graph), pick(graph));
    if (choice < 3 || !graph->roots[root]) {
        link_objects(graph, object, graph->roots[root]);
        graph->roots[root] = object;
        graph->shadow_roots[root] = index_of(object);
    }
    if (choice % 25 == 0) {
        Object *target = pick(graph);
        root_store(&graph->weak_roots[root], target);
        graph->shadow_weak_roots[root] = index_of(target);
    }
}

static void compare_contents(Object *object, const Shadow *shadow) {
    uint32_t index = index_of(object);
    REQUIRE(object_size(object) == shadow->size);
    REQUIRE((object->header & LOCK_BITS) == (index & LOCK_BITS));
    if (object_shape(object)->kind == SHAPE_INSTANCE) REQUIRE(node_id(object) == index);
    if (object_shape(object)->kind != SHAPE_PRIMITIVE_ARRAY) return;
    const uint8_t *bytes = array_elements(object);
    for (int32_t i = 0; i < array_length(object); i++) REQUIRE(bytes[i] == (uint8_t)index);
}

// `exact` says that a full collection has just ended, so no weak root may hold an unreachable object.
static void compare(Graph *graph, bool exact) {
    AUTO_FREE Object **found = allocate_zeroed(graph->shadows.count, sizeof(Object *));
    VECTOR(Object *) stack = {0};
    for (int i = 0; i < ROOTS_PER_GRAPH; i++) {
        REQUIRE(index_of(graph->roots[i]) == graph->shadow_roots[i]);
        if (graph->roots[i]) VECTOR_PUSH(&stack, graph->roots[i]);
    }
    while (stack.count > 0) {
        Object *object = stack.items[--stack.count];
        uint32_t index = index_of(object);
        REQUIRE(!found[index] || found[index] == object); // Or it was copied twice.
        if (found[index]) continue;
        found[index] = object;
        const Shadow *shadow = &graph->shadows.items[index];
        compare_contents(object, shadow);
        for (uint32_t i = 0; i < shadow->slot_count; i++) {
            Object *target = access_load(slot_at(object, i));
            REQUIRE(index_of(target) == shadow->targets[i]);
            if (target) VECTOR_PUSH(&stack, target);
        }
    }
    free(stack.items);
    for (int i = 0; i < ROOTS_PER_GRAPH; i++) {
        Object *reachable = found[graph->shadow_weak_roots[i]], *held = root_peek_weak(&graph->weak_roots[i]);
        if (reachable || exact) REQUIRE(held == reachable);
        if (held) REQUIRE(index_of(held) == graph->shadow_weak_roots[i]);
    }
}

static Graph new_graph(int seed, size_t thread, int steps) {
    Graph graph = {.random = (uint64_t)seed * THREADS + thread, .steps = steps};
    graph.roots = &roots[thread * ROOTS_PER_GRAPH];
    graph.weak_roots = &weak_roots[thread * ROOTS_PER_GRAPH];
    VECTOR_PUSH(&graph.shadows, (Shadow){0});
    return graph;
}

static void exercise(Graph *graph, bool collects) {
    for (int step = 1; step <= graph->steps; step++) {
        mutate(graph);
        if (step % 2000 != 0) continue;
        bool full = collects && below(graph, 8) == 0;
        if (full) collect_full();
        if (collects && step % 10000 == 0) collect_young();
        compare(graph, full);
    }
    for (size_t i = 0; i < graph->shadows.count; i++) free(graph->shadows.items[i].targets);
    free(graph->shadows.items);
}

START_TEST(a_random_graph_survives_collections) {
    int seed = _i % SEEDS;
    GcOptions options = mock_configuration(_i / SEEDS, 16 * MB);
    options.initial_heap_size = 2 * MB;
    options.max_tenuring_threshold = (uint64_t[SEEDS]){15, 0, 2, 16}[seed];
    options.pretenure_size_threshold = seed == 2 ? 300 : 0;
    mock_start(options);
    Graph graph = new_graph(seed, 0, 60000);
    exercise(&graph, true);
    ck_assert_uint_gt(pauses, 5);
}
END_TEST

// Ballast leaves the graph so little room that promotions fail and live data overflows the old generation.
START_TEST(a_random_graph_survives_in_a_crowded_heap) {
    mock_start(mock_configuration(_i / SEEDS, 16 * MB));
    Object **ballast = &roots[MOCK_ROOT_COUNT - 1];
    int64_t count = (int64_t)((10 * MB + (size_t)(_i % SEEDS) * 256 * KB) / NODE_SIZE);
    for (int64_t id = 0; id < count; id++) REQUIRE(push_node(ballast, id));
    Graph graph = new_graph(_i, 0, 30000);
    exercise(&graph, true);
    check_list(*ballast, count);
}
END_TEST

START_TEST(a_random_graph_survives_stress) {
    GcOptions options = mock_configuration(_i, 8 * MB);
    options.stress_interval = 7;
    mock_start(options);
    Graph graph = new_graph(1, 0, 4000);
    exercise(&graph, false);
    ck_assert_uint_ge(young_pauses + full_pauses, 4000 / 7);
    if (!configurations[_i].moves_concurrently) ck_assert_uint_eq(young_pauses + full_pauses, 4000 / 7);
    ck_assert_uint_gt(full_pauses, 0);
}
END_TEST

static void *run_thread(void *graph) {
    mock_attach();
    exercise(graph, false);
    mock_detach();
    return NULL;
}

static void run_threads(int seed, int steps, bool has_large_arrays) {
    memset(roots, 0, sizeof roots);
    for (size_t i = 0; i < MOCK_ROOT_COUNT; i++) root_store(&weak_roots[i], NULL);
    mock_detach();
    Graph graphs[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        graphs[i] = new_graph(seed, i, steps);
        graphs[i].has_large_arrays = has_large_arrays;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_thread, &graphs[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    mock_attach();
}

START_TEST(threads_share_the_heap) {
    bool collects = _i < mock_collecting_configurations();
    GcOptions options = mock_configuration(_i, collects ? 32 * MB : 256 * MB);
    options.initial_heap_size = 2 * MB;
    options.pretenure_size_threshold = 8 * KB;
    mock_start(options);
    run_threads(7, 30000, false);
    ck_assert(collects == (pauses > 0));
}
END_TEST

START_TEST(threads_change_their_graphs_during_cycles) {
    int seed = _i % SEEDS;
    GcOptions options = mock_configuration(_i / SEEDS, 64 * MB);
    options.max_tenuring_threshold = (uint64_t[SEEDS]){0, 1, 2, 15}[seed];
    options.stress_concurrent = true;
    mock_start_with_cycles(_i / SEEDS, options);
    for (int round = 0; cycle_count() < 6; round++) run_threads(seed + round * SEEDS, 10000, seed % 2);
}
END_TEST

START_TEST(threads_change_their_graphs_while_objects_move) {
    int seed = _i % SEEDS;
    GcOptions options = mock_configuration(mock_concurrent_configurations() + _i / SEEDS, 32 * MB);
    options.verify_before_gc = options.verify_after_gc = seed == 0;
    options.stress_concurrent = true;
    mock_start(options);
    for (int round = 0; pauses < 60; round++) run_threads(seed + round * SEEDS, 10000, false);
}
END_TEST

START_TEST(threads_change_their_graphs_while_counts_and_traces_run) {
    GcOptions options = mock_options_for("LXR", _i % 2, 32 * MB);
    options.parallel_gc_threads = options.conc_gc_threads = 1 + _i % 3;
    options.verify_before_gc = options.verify_after_gc = _i < 2;
    options.stress_concurrent = true;
    mock_start(options);
    for (int round = 0; pauses < 100; round++) run_threads(_i + round * SEEDS, 10000, _i % 2);
}
END_TEST

START_TEST(a_long_list_needs_no_deep_stack) {
    enum { LENGTH = 1000000 };
    mock_start(mock_configuration(_i, 128 * MB));
    for (int64_t id = 0; id < LENGTH; id++) REQUIRE(push_node(&roots[0], id));
    collect_young();
    collect_full();
    check_list(roots[0], LENGTH);
}
END_TEST

START_TEST(a_dead_cycle_is_freed) {
    mock_start(mock_configuration(_i, 8 * MB));
    push_node(&roots[0], 0);
    push_node(&roots[0], 1);
    set_field(get_field(roots[0], NODE_LEFT), NODE_LEFT, roots[0]);
    collect_full();
    ck_assert_uint_gt(gc_usage().used, 0);
    roots[0] = NULL;
    collect_full();
    ck_assert_uint_eq(gc_usage().used, 0);
}
END_TEST

TCase *graph_tests(void) {
    TCase *tests = tcase_create("graph");
    int collecting = mock_collecting_configurations();
    tcase_add_loop_test(tests, a_random_graph_survives_collections, 0, collecting * SEEDS);
    tcase_add_loop_test(tests, a_random_graph_survives_in_a_crowded_heap, 0, collecting * SEEDS);
    tcase_add_loop_test(tests, a_random_graph_survives_stress, 0, collecting);
    tcase_add_loop_test(tests, a_long_list_needs_no_deep_stack, 0, collecting);
    tcase_add_loop_test(tests, a_dead_cycle_is_freed, 0, collecting);
    return tests;
}

TCase *thread_tests(void) {
    TCase *tests = tcase_create("threads");
    tcase_add_loop_test(tests, threads_share_the_heap, 0, mock_configurations());
    tcase_add_loop_test(tests, threads_change_their_graphs_during_cycles, 0, mock_concurrent_configurations() * SEEDS);
    tcase_add_loop_test(tests, threads_change_their_graphs_while_objects_move, 0, mock_moving_configurations() * SEEDS);
    tcase_add_loop_test(tests, threads_change_their_graphs_while_counts_and_traces_run, 0,
                        mock_has_collector("LXR") ? SEEDS : 0);
    return tests;
}
