// The test cases of the class file layer, and the checks that they share.
#pragma once

#include <check.h>
#undef fail // Check's old macro would hide the function in support/base.h.

#include "tests/unit/common/class_builder.h"

TCase *parser_tests(void);
TCase *format_error_tests(void);
TCase *class_path_tests(void);
TCase *module_image_tests(void);

#define ASSERT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
