// Runs the collectors' tests. With a collector's name as its argument, it runs those that all must pass on that one.
#include "tests/unit/gc/mock_host.h"

static void add_cases(Suite *suite, TCase **cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tcase_set_timeout(cases[i], 60);
        suite_add_tcase(suite, cases[i]);
    }
}

int main(int argc, char **argv) {
    const char *only = argc > 1 ? argv[1] : NULL;
    mock_choose_configurations(only);
    if (mock_configurations() == 0) fail("no collector is named %s: gari --help lists them as -XX:+Use<name>GC", only);
    Suite *suite = suite_create("gc");
    TCase *common[] = {access_tests(), allocation_tests(), graph_tests(),
                       thread_tests(), reference_tests(),  pin_tests()};
    add_cases(suite, common, COUNT_OF(common));
    if (!only) {
        TCase *special[] = {serial_tests(),     verifier_tests(),  option_tests(),    log_tests(),
                            concurrent_tests(), g1_tests(),        free_list_tests(), phase_tests(),
                            stall_tests(),      ref_count_tests(), sizing_tests(),    lxr_tests()};
        add_cases(suite, special, COUNT_OF(special));
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
