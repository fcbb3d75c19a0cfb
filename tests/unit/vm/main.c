#include <libgen.h>
#include <unistd.h>

#include "native/native.h"
#include "tests/unit/vm/fixture.h"
#include "vm/concurrency/java_thread.h"
#include "vm/options/command_line.h"
#include "vm/vm.h"

static const char *build_folder;

Thread *boot_vm(void) {
    static const char *const words[] = {"-XX:+UseSerialGC", "-Xmx32m", "-Xrs"};
    options_parse(COUNT_OF(words), words);
    ck_assert_pstr_eq(options_find_jdk(), NULL);
    options.stubs_path = text_format("%s/lib/gari/stubs", build_folder);
    options.api_path = text_format("%s/lib/gari/api", build_folder);
    options_supply_properties();
    Thread *thread = vm_create(&native_interface);
    safepoint_leave(thread);
    return thread;
}

void rest(void) {
    safepoint_enter(current_thread);
    usleep(100);
    safepoint_leave(current_thread);
}

static void *run_helper(void *argument) {
    Helper *helper = argument;
    Thread *thread = thread_attach("helper", NULL, true);
    safepoint_leave(thread);
    STORE_RELEASE(&helper->thread, thread);
    helper->run(helper);
    safepoint_enter(thread);
    thread_detach(thread);
    return NULL;
}

void helper_start(Helper *helper) {
    ck_assert_int_eq(pthread_create(&helper->id, NULL, run_helper, helper), 0);
    AWAIT(LOAD_ACQUIRE(&helper->thread));
}

void helper_join(Helper *helper) {
    STORE_RELEASE(&helper->should_end, true);
    safepoint_enter(current_thread);
    pthread_join(helper->id, NULL);
    safepoint_leave(current_thread);
}

void keep_polling(Helper *helper) {
    while (!LOAD_ACQUIRE(&helper->should_end)) safepoint_poll(helper->thread);
}

void stay_safe(Helper *helper) {
    safepoint_enter(helper->thread);
    while (!LOAD_ACQUIRE(&helper->should_end)) usleep(100);
    safepoint_leave(helper->thread);
}

int main(UNUSED int argc, char **argv) {
    build_folder = text_format("%s/../..", dirname(argv[0]));
    Suite *suite = suite_create("vm");
    suite_add_tcase(suite, event_tests());
    suite_add_tcase(suite, handshake_tests());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
