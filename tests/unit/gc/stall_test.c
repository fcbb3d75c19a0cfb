// ZGC and Shenandoah in a heap that is full: stalls, relocation with no room, and the way to OutOfMemoryError.
#include <stdio.h>

#include "gc/schedule/concurrent_allocator.h"
#include "tests/unit/gc/hold.h"

enum { LIST, OTHER, STALLERS = 4 };
enum { Z, SHENANDOAH = 2 };

static char story[4 * KB]; // The names of the collections and the long pauses, each ended by a semicolon.
static unsigned stalls;

static void listen(const Event *event) {
    if (event->kind == EVENT_STALL) __atomic_add_fetch(&stalls, 1, __ATOMIC_RELAXED);
    if (event->kind != EVENT_COLLECTION_START && event->kind != EVENT_PAUSE_START) return;
    size_t length = strlen(story);
    snprintf(story + length, sizeof story - length, "%s;", event->name);
}

static ConcurrentAllocator *allocator;
static Regions *regions;

static void start_with_heap(int n, size_t size) {
    hold_start(moving_options(n, size));
    allocator = gc_collector->driver->owner;
    regions = &allocator->heap->regions;
}

static void start(int n) {
    start_with_heap(n, 4 * MB);
    events_listen(listen);
}

// Takes every region that the program may have, without asking for a collection.
static void fill_with_garbage(size_t left) {
    allocator->heap->spare = 0;
    while (regions->counts[REGION_FREE] > left) REQUIRE(new_bytes((int32_t)regions->region_size - ARRAY_HEADER_SIZE));
}

START_TEST(out_of_memory_comes_after_the_last_resort) {
    start(_i ? SHENANDOAH : Z);
    roots[LIST] = new_bytes(3 * MB);
    collect_full();
    *story = '\0';
    ck_assert_ptr_null(new_bytes(2 * MB));
    ck_assert_uint_eq(stalls, 1);
    const char *ending = _i ? "Cycle;Cycle;Pause Degenerated GC (Outside of Cycle);Cycle;Pause Full;"
                            : "Collection;Major Collection;Major Collection;";
    ck_assert_msg(strlen(story) >= strlen(ending) && text_equals(story + strlen(story) - strlen(ending), ending), "%s",
                  story);
}
END_TEST

// Half of each region is live.
static int64_t build_sparse_list(size_t size) {
    int64_t count = 0;
    for (; (size_t)count * 2 * NODE_SIZE < size; count++)
        REQUIRE(push_node(&roots[LIST], count) && push_node(&roots[OTHER], 0));
    return count;
}

START_TEST(z_relocates_in_place_when_no_page_is_free) {
    start(Z + _i % 2);
    int64_t count = build_sparse_list(2 * MB);
    collect_full();
    roots[OTHER] = NULL;
    hold_at_phase(COLLECT_FULL, "O: Concurrent Select Relocation Set");
    fill_with_garbage(0);
    size_t before = regions_in_use(regions);
    hold_finish();
    check_list(roots[LIST], count);
    collect_young();
    // Several workers may each compact a page, and leave it half empty.
    ck_assert_uint_lt(regions_in_use(regions) << regions->shift, _i ? 2 * MB : 3 * MB / 2);
    ck_assert_uint_eq(before, regions->max_count);
}
END_TEST

// The test takes the collector's reserve away.
START_TEST(shenandoah_degenerates_when_evacuation_fails) {
    start(SHENANDOAH + _i % 2);
    int64_t count = build_sparse_list(MB);
    collect_full();
    roots[OTHER] = NULL;
    hold_at_phase(COLLECT_FULL, "Concurrent evacuation");
    region_heap_set_reserve(allocator->heap, 0);
    fill_with_garbage(0);
    if (_i / 2) check_list(roots[LIST], count); // The barrier meets the failure first.
    hold_finish();
    ck_assert_ptr_nonnull(strstr(story, "Pause Degenerated GC (Evacuation);"));
    check_list(roots[LIST], count);
    collect_full();
    collect_full();
    check_list(roots[LIST], count);
    ck_assert_uint_lt(regions_in_use(regions) << regions->shift, MB);
}
END_TEST

// No region is sparse, so only the last resort can make room.
START_TEST(the_last_resort_frees_thinly_spread_garbage) {
    start_with_heap(_i, 16 * MB);
    int64_t count = 0;
    while (regions_in_use(regions) < regions->max_count * 7 / 8) {
        for (int i = 0; i < 7; i++) REQUIRE(push_node(&roots[LIST], count++));
        REQUIRE(push_node(&roots[OTHER], 0));
    }
    roots[OTHER] = NULL;
    ck_assert_ptr_nonnull(new_bytes((int32_t)(16 * MB * 9 / 10 - count * NODE_SIZE)));
    check_list(roots[LIST], count);
}
END_TEST

// ---- Fairness ----

static unsigned arrivals;
static Object *served[STALLERS];

static void *allocate_a_region(void *place) {
    mock_attach();
    __atomic_add_fetch(&arrivals, 1, __ATOMIC_SEQ_CST);
    *(Object **)place = new_bytes((int32_t)regions->region_size - ARRAY_HEADER_SIZE);
    mock_detach();
    return NULL;
}

// A thread that stalls is at a safepoint, so a stop of the world waits until it has joined the queue.
START_TEST(stalled_threads_are_served_in_order) {
    start(_i);
    hold_at_phase(COLLECT_FULL, name_for("O: Concurrent Relocate", "Concurrent marking", "Concurrent Relocate"));
    fill_with_garbage(allocator->heap->reserve);
    pthread_t threads[STALLERS];
    for (unsigned i = 0; i < STALLERS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, allocate_a_region, &served[i]), 0);
        while (LOAD_ACQUIRE(&arrivals) <= i) hold_yield();
        host_stop_world(&mutator, "Test");
        host_resume_world();
    }
    Region *freed[STALLERS];
    for (unsigned i = 0; i < STALLERS; i++) {
        region_heap_free(allocator->heap, freed[i] = &regions->all[i]);
        allocator_wake_stalled(allocator);
        while (!LOAD_ACQUIRE(&served[i])) hold_yield();
        ck_assert_ptr_eq(served[i], freed[i]->space.start);
        pthread_join(threads[i], NULL);
    }
    ck_assert_uint_eq(stalls, STALLERS);
    hold_finish();
}
END_TEST

static void *allocate_many_regions(UNUSED void *argument) {
    mock_attach();
    __atomic_add_fetch(&arrivals, 1, __ATOMIC_SEQ_CST);
    for (int i = 0; i < 8; i++) REQUIRE(new_bytes((int32_t)regions->region_size - ARRAY_HEADER_SIZE));
    mock_detach();
    return NULL;
}

// The thread is woken when all the empty regions are free. Woken for each, it would stall again and again.
START_TEST(a_thread_stalls_once_for_regions_that_are_freed_together) {
    start_with_heap(_i, 32 * MB);
    hold_at_phase(COLLECT_YOUNG, name_for("y: Concurrent Mark", "Concurrent marking", "Concurrent Mark"));
    events_listen(listen);
    fill_with_garbage(allocator->heap->reserve);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, allocate_many_regions, NULL), 0);
    while (!LOAD_ACQUIRE(&arrivals)) hold_yield();
    host_stop_world(&mutator, "Test");
    host_resume_world();
    hold_finish();
    host_enter_safe(&mutator);
    pthread_join(thread, NULL);
    host_leave_safe(&mutator);
    ck_assert_uint_eq(stalls, 1);
}
END_TEST

TCase *stall_tests(void) {
    TCase *tests = tcase_create("stalls");
    tcase_add_loop_test(tests, out_of_memory_comes_after_the_last_resort, 0, 2);
    tcase_add_loop_test(tests, z_relocates_in_place_when_no_page_is_free, 0, 2);
    tcase_add_loop_test(tests, shenandoah_degenerates_when_evacuation_fails, 0, 4);
    tcase_add_loop_test(tests, stalled_threads_are_served_in_order, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, the_last_resort_frees_thinly_spread_garbage, 0, mock_moving_configurations());
    tcase_add_loop_test(tests, a_thread_stalls_once_for_regions_that_are_freed_together, 0,
                        mock_moving_configurations());
    return tests;
}
