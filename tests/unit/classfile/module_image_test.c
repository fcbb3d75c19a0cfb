// The image of the JDK in JAVA_HOME, whose classes are also the parser's sample of real files.
#include "classfile/module_image.h"
#include "support/cpu.h"
#include "support/map.h"
#include "tests/unit/classfile/suites.h"

#include <stdio.h>
#include <sys/resource.h>

// From JDK 21 on, libjimage imports this from the VM. It calls it only for a compressed image.
void *JVM_LoadZipLibrary(void);
__attribute__((weak, visibility("default"))) void *JVM_LoadZipLibrary(void) { return NULL; }

static ModuleImage *image;

static void set_up(void) {
    const char *java_home = getenv("JAVA_HOME");
    ck_assert_msg(java_home, "JAVA_HOME is not set");
    char *problem = NULL;
    if (!image) image = module_image_open(java_home, &problem);
    ck_assert_msg(image, "%s", problem);
}

START_TEST(finds_packages) {
    ck_assert_pstr_eq(module_image_find_package(image, "java/lang"), "java.base");
    ck_assert_pstr_eq(module_image_find_package(image, "java/sql"), "java.sql");
    ck_assert_ptr_null(module_image_find_package(image, "java"));
    ck_assert_ptr_null(module_image_find_package(image, "no/such"));
    ck_assert_ptr_null(module_image_find_package(image, ""));
}

START_TEST(reports_what_is_missing) {
    Arena arena = {0};
    Resource missing = module_image_read(image, "java.base", "java/lang/Missing.class", &arena);
    ck_assert(!missing.bytes && !missing.problem);
    AUTO_FREE char *problem = NULL;
    ck_assert_ptr_null(module_image_open("/no/such/jdk", &problem));
    ASSERT_CONTAINS(problem, "/no/such/jdk/lib/modules");
}

START_TEST(reports_a_lack_of_address_space) {
    char pages[32];
    FILE *usage = fopen("/proc/self/statm", "re");
    ck_assert(usage && fgets(pages, sizeof pages, usage) && fclose(usage) == 0);
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    struct rlimit tight = {strtoul(pages, NULL, 10) * CPU_PAGE_SIZE + 16 * MB, before.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &tight), 0);
    AUTO_FREE char *problem = NULL;
    ModuleImage *again = module_image_open(getenv("JAVA_HOME"), &problem);
    setrlimit(RLIMIT_AS, &before);
    ck_assert_ptr_null(again);
    ASSERT_CONTAINS(problem, "cannot map the JDK's module image");
}

// Follows class constants from java.lang.Object, which leads through much of java.base.
START_TEST(parses_the_jdk_as_untrusted) {
    VECTOR(Symbol) names = {0};
    Map seen = {0};
    int parsed = 0;
    VECTOR_PUSH(&names, SYMBOL("java/lang/Object"));
    for (size_t i = 0; i < names.count; i++) {
        Arena arena = {0};
        AUTO_FREE char *file_name = text_format("%s.class", names.items[i]);
        Resource resource = module_image_read(image, "java.base", file_name, &arena);
        if (!resource.bytes) continue;
        ClassError error = {0};
        ParseOptions options = {.newest_version = CLASSFILE_NEWEST_VERSION};
        const ClassFile *file = classfile_parse(&arena, resource.bytes, resource.length, &options, &error);
        ck_assert_msg(file, "%s", error.message);
        ck_assert(file->name == names.items[i]);
        parsed++;
        for (unsigned index = 1; index < file->constant_count; index++) {
            if (constant_tag(file, index) != CONSTANT_CLASS) continue;
            Symbol name = constant_text(file, index);
            if (!map_get(&seen, name)) VECTOR_PUSH(&names, name);
            map_put(&seen, name, &seen);
        }
        arena_release(&arena);
    }
    ck_assert_int_gt(parsed, 1000);
    map_release(&seen);
    free(names.items);
}

TCase *module_image_tests(void) {
    TCase *tests = tcase_create("module image");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, finds_packages);
    tcase_add_test(tests, reports_what_is_missing);
    tcase_add_test(tests, reports_a_lack_of_address_space);
    tcase_add_test(tests, parses_the_jdk_as_untrusted);
    return tests;
}
