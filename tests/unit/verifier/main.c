// Tests of the verifier, and of the other passes that follow a method's flow: subroutine inlining and null messages.
#include "tests/unit/verifier/fixture.h"

int main(void) {
    Suite *suite = suite_create("verifier");
    suite_add_tcase(suite, constraint_tests());
    suite_add_tcase(suite, type_tests());
    suite_add_tcase(suite, object_tests());
    suite_add_tcase(suite, flow_tests());
    suite_add_tcase(suite, subroutine_tests());
    suite_add_tcase(suite, null_message_tests());
    suite_add_tcase(suite, hostile_code_tests());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
