// Runs the tests of the class file layer.
#include "tests/unit/classfile/suites.h"

int main(void) {
    Suite *suite = suite_create("classfile");
    TCase *cases[] = {parser_tests(), format_error_tests(), class_path_tests(), module_image_tests()};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tcase_set_timeout(cases[i], 120);
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
