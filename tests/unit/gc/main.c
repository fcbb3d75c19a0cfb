// Runs the collectors' tests.
#include "tests/unit/gc/mock_host.h"

int main(void) {
    Suite *suite = suite_create("gc");
    TCase *cases[] = {access_tests(),    allocation_tests(), graph_tests(),   reference_tests(),  serial_tests(),
                      verifier_tests(),  option_tests(),     log_tests(),     concurrent_tests(), g1_tests(),
                      free_list_tests(), phase_tests(),      director_tests()};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tcase_set_timeout(cases[i], 60);
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
