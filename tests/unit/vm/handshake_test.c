#include <sched.h>
#include <unistd.h>

#include "tests/unit/vm/fixture.h"

enum { ROUNDS = 300 };

static void note_runner(UNUSED Thread *target, void *runner) { *(Thread **)runner = current_thread; }
static void count(UNUSED Thread *target, void *counter) { ++*(int *)counter; }

START_TEST(the_asker_runs_it_for_a_safe_thread) {
    Thread *thread = boot_vm(), *runner = NULL;
    Helper helper = {.run = stay_safe};
    helper_start(&helper);
    AWAIT(thread_is_safe(helper.thread));
    handshake(thread, helper.thread, note_runner, &runner);
    ck_assert_ptr_eq(runner, thread);
    helper_join(&helper);
}

// A poll passes through the safe state, in which the asker may get there first. This helper is never safe.
static void keep_serving(Helper *helper) {
    while (!LOAD_ACQUIRE(&helper->should_end)) handshake_serve(helper->thread);
}

static void never_poll(Helper *helper) {
    while (!LOAD_ACQUIRE(&helper->should_end)) sched_yield();
}

START_TEST(a_running_thread_runs_it_and_no_other_is_asked_to_poll) {
    Thread *thread = boot_vm(), *runner = NULL;
    Helper target = {.run = keep_serving}, bystander = {.run = never_poll};
    helper_start(&target);
    helper_start(&bystander);
    handshake(thread, target.thread, note_runner, &runner);
    ck_assert_ptr_eq(runner, target.thread);
    ck_assert_uint_eq(LOAD_RELAXED(&bystander.thread->poll), 0);
    ck_assert_uint_eq(LOAD_RELAXED(&bystander.thread->machine_poll), bystander.thread->frame_floor);
    helper_join(&bystander);
    helper_join(&target);
}

START_TEST(a_thread_may_ask_about_itself) {
    Thread *thread = boot_vm(), *runner = NULL;
    handshake(thread, thread, note_runner, &runner);
    ck_assert_ptr_eq(runner, thread);
    safepoint_poll(thread);
    ck_assert_uint_eq(thread->poll, 0);
    ck_assert_uint_eq(thread->machine_poll, thread->frame_floor);
}

START_TEST(it_does_not_run_for_a_thread_that_has_ended) {
    Thread *thread = boot_vm();
    Helper helper = {.run = stay_safe};
    helper_start(&helper);
    helper_join(&helper);
    int runs = 0;
    handshake(thread, helper.thread, count, &runs);
    ck_assert_int_eq(runs, 0);
}

static void step_between_rests(Helper *helper) {
    for (; !LOAD_ACQUIRE(&helper->should_end); rest()) ++*(int *)helper->context;
}

static void check_no_step(UNUSED Thread *target, void *steps) {
    int before = LOAD_RELAXED((int *)steps);
    usleep(300);
    ck_assert_int_eq(LOAD_RELAXED((int *)steps), before);
}

START_TEST(a_thread_that_wakes_waits_until_it_is_over) {
    Thread *thread = boot_vm();
    int steps = 0;
    Helper helper = {.run = step_between_rests, .context = &steps};
    helper_start(&helper);
    for (int i = 0; i < ROUNDS; i++) handshake(thread, helper.thread, check_no_step, &steps);
    helper_join(&helper);
    ck_assert_int_gt(steps, 0);
}

static void count_in_name(Thread *target, UNUSED void *context) { target->name[sizeof target->name - 1]++; }

static void check_each_has_run(Thread *thread, char times) {
    safepoint_stop_world(thread, "Test");
    for (Thread *other = safepoint_threads(); other; other = other->next)
        ck_assert_int_eq(other->name[sizeof other->name - 1], times);
    safepoint_resume_world();
}

START_TEST(one_with_all_runs_once_for_each) {
    Thread *thread = boot_vm();
    Helper running = {.run = keep_polling}, safe = {.run = stay_safe};
    helper_start(&running);
    helper_start(&safe);
    handshake_all(thread, count_in_name, NULL);
    check_each_has_run(thread, 1);

    safepoint_stop_world(thread, "Test");
    handshake_post_round(NULL, count_in_name, NULL);
    safepoint_resume_world();
    check_each_has_run(thread, 2);
    helper_join(&running);
    helper_join(&safe);
}

static void read_count(Thread *target, void *result) { *(char *)result = target->name[sizeof target->name - 1]; }

START_TEST(the_one_that_a_stop_has_posted_comes_first) {
    Thread *thread = boot_vm();
    Helper safe = {.run = stay_safe};
    helper_start(&safe);
    safepoint_stop_world(thread, "Test");
    handshake_post_round(NULL, count_in_name, NULL);
    safepoint_resume_world();
    safepoint_poll(thread);
    char seen = 0;
    handshake(thread, safe.thread, read_count, &seen);
    ck_assert_int_eq(seen, 1);
    helper_join(&safe);
}

static void *run_round(void *has_ended) {
    handshake_post_round(NULL, count_in_name, NULL);
    handshake_finish_round();
    STORE_RELEASE((bool *)has_ended, true);
    return NULL;
}

START_TEST(a_slow_thread_delays_the_end_of_a_round_and_no_other_thread) {
    Thread *thread = boot_vm();
    Helper slow = {.run = never_poll}, quick = {.run = keep_polling};
    helper_start(&slow);
    helper_start(&quick);
    bool has_ended = false;
    pthread_t collector;
    uint64_t number = safepoint_round() + 1;
    ck_assert_int_eq(pthread_create(&collector, NULL, run_round, &has_ended), 0);
    while (thread->answered_round < number) safepoint_poll(thread);
    AWAIT(!handshake_is_owed(quick.thread));
    ck_assert(handshake_is_owed(slow.thread) && !LOAD_ACQUIRE(&has_ended));
    helper_join(&slow);
    pthread_join(collector, NULL);
    check_each_has_run(thread, 1);
    helper_join(&quick);
}

static void *stop_world_once(void *has_stopped) {
    safepoint_stop_awake(NULL, "Test");
    STORE_RELEASE((bool *)has_stopped, true);
    safepoint_resume_world();
    return NULL;
}

// The list of those that are awake grows while the stopper goes through it.
START_TEST(a_handshake_may_wake_dormant_threads_while_a_stop_is_waiting) {
    Thread *thread = boot_vm();
    Helper sleepers[40], slow = {.run = never_poll};
    for (Helper *sleeper = sleepers; sleeper < sleepers + COUNT_OF(sleepers); sleeper++) {
        *sleeper = (Helper){.run = stay_safe};
        helper_start(sleeper);
        AWAIT(thread_is_safe(sleeper->thread));
        safepoint_stop_awake(thread, "Test");
        sleeper->thread->is_dormant = true;
        safepoint_resume_world();
    }
    helper_start(&slow);
    bool has_stopped = false;
    int runs = 0;
    pthread_t stopper;
    ck_assert_int_eq(pthread_create(&stopper, NULL, stop_world_once, &has_stopped), 0);
    while (!LOAD_RELAXED(&slow.thread->poll)) sched_yield();
    usleep(10000);
    for (size_t i = 0; i < COUNT_OF(sleepers); i++) handshake(thread, sleepers[i].thread, count, &runs);
    safepoint_enter(thread);
    usleep(10000);
    ck_assert(!LOAD_ACQUIRE(&has_stopped));
    STORE_RELEASE(&slow.should_end, true);
    pthread_join(stopper, NULL);
    safepoint_leave(thread);
    ck_assert_int_eq(runs, COUNT_OF(sleepers));
    helper_join(&slow);
    for (size_t i = 0; i < COUNT_OF(sleepers); i++) helper_join(&sleepers[i]);
}

// Asks about its partner, and now and then stops the world.
static void pester(Thread *thread, Thread *partner) {
    int runs = 0;
    for (int i = 0; i < ROUNDS; i++) {
        handshake(thread, partner, count, &runs);
        if (i % 3 != 0) continue;
        safepoint_stop_world(thread, "Test");
        safepoint_resume_world();
    }
    ck_assert_int_eq(runs, ROUNDS);
}

static void pester_main_thread(Helper *helper) {
    pester(helper->thread, helper->context);
    keep_polling(helper);
}

START_TEST(threads_that_ask_about_each_other_and_stop_the_world_all_get_their_answers) {
    Thread *thread = boot_vm();
    Helper first = {.run = pester_main_thread, .context = thread}, second = first;
    helper_start(&first);
    helper_start(&second);
    pester(thread, first.thread);
    helper_join(&first);
    helper_join(&second);
}

TCase *handshake_tests(void) {
    TCase *tests = tcase_create("handshakes");
    tcase_add_test(tests, the_asker_runs_it_for_a_safe_thread);
    tcase_add_test(tests, a_running_thread_runs_it_and_no_other_is_asked_to_poll);
    tcase_add_test(tests, a_thread_may_ask_about_itself);
    tcase_add_test(tests, it_does_not_run_for_a_thread_that_has_ended);
    tcase_add_test(tests, a_thread_that_wakes_waits_until_it_is_over);
    tcase_add_test(tests, one_with_all_runs_once_for_each);
    tcase_add_test(tests, the_one_that_a_stop_has_posted_comes_first);
    tcase_add_test(tests, a_slow_thread_delays_the_end_of_a_round_and_no_other_thread);
    tcase_add_test(tests, a_handshake_may_wake_dormant_threads_while_a_stop_is_waiting);
    tcase_add_test(tests, threads_that_ask_about_each_other_and_stop_the_world_all_get_their_answers);
    return tests;
}
