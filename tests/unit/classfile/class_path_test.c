// Folders and jars, good and damaged. Each test works inside a temporary folder of its own.
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "classfile/class_path.h"
#include "tests/unit/classfile/suites.h"

static char *folder;
static Arena arena;

static void set_up(void) {
    folder = text_format("%s/gari-class-path-XXXXXX", P_tmpdir);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && mkdir("classes", 0700) == 0);
}

static int remove_one(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *at) {
    return remove(path);
}

static void tear_down(void) {
    ck_assert(chdir("/") == 0 && nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) == 0);
    free(folder);
    arena_release(&arena);
}

static void write_file(const char *path, const char *prefix, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(prefix, file) >= 0 && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void add_entry(zip_t *archive, const char *name, const char *text, int compression) {
    zip_int64_t index = zip_file_add(archive, name, zip_source_buffer(archive, text, strlen(text), 0), 0);
    ck_assert(index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, compression, 0) == 0);
}

#define LONG_TEXT "deflated, deflated, deflated, deflated, deflated"

typedef struct {
    char bytes[1024];
    size_t length;
} JarImage;

// Writes good.jar, and returns its bytes for a test to alter.
static JarImage make_jar(void) {
    zip_t *archive = zip_open("good.jar", ZIP_CREATE, NULL);
    add_entry(archive, "A.class", "stored", ZIP_CM_STORE);
    add_entry(archive, "B.class", LONG_TEXT, ZIP_CM_DEFLATE);
    add_entry(archive, "p/Empty.class", "", ZIP_CM_STORE);
    ck_assert_int_eq(zip_close(archive), 0);
    JarImage jar;
    FILE *file = fopen("good.jar", "rb");
    jar.length = fread(jar.bytes, 1, sizeof jar.bytes, file);
    fclose(file);
    return jar;
}

static char *find(JarImage *jar, const char *text) { return memmem(jar->bytes, jar->length, text, strlen(text)); }

static void assert_reads(const char *entries, const char *name, const char *text, const char *source) {
    ClassPath *path = class_path_open(entries);
    Resource resource = class_path_read(path, name, &arena);
    ck_assert_pstr_eq(resource.problem, NULL);
    ck_assert(resource.bytes && resource.length == strlen(text) && memcmp(resource.bytes, text, resource.length) == 0);
    ck_assert_str_eq(resource.source, source);
    class_path_close(path);
}

static void assert_unreadable(const char *entries, const char *complaint) {
    ClassPath *path = class_path_open(entries);
    Resource resource = class_path_read(path, "A.class", &arena);
    ck_assert(!resource.bytes && resource.problem);
    ASSERT_CONTAINS(resource.problem, complaint);
    free(resource.problem);
    class_path_close(path);
}

START_TEST(searches_in_order) {
    make_jar();
    write_file("classes/A.class", "loose", "", 0);
    write_file("Here.class", "here", "", 0);
    ck_assert_int_eq(mkdir("classes/B.class", 0700), 0);
    assert_reads("absent:classes:good.jar", "A.class", "loose", "classes");
    assert_reads("good.jar:classes", "A.class", "stored", "good.jar");
    assert_reads("classes:good.jar", "B.class", LONG_TEXT, "good.jar");
    assert_reads("good.jar", "p/Empty.class", "", "good.jar");
    assert_reads("classes:", "Here.class", "here", ".");

    ClassPath *path = class_path_open("absent:classes:good.jar");
    Resource missing = class_path_read(path, "Missing.class", &arena);
    ck_assert(!missing.bytes && !missing.problem && !class_path_find_damage(path));
    class_path_close(path);
}

START_TEST(opens_a_jar_behind_a_script) {
    JarImage jar = make_jar();
    write_file("tool", "#!/bin/sh\nexec java -jar \"$0\"\n", jar.bytes, jar.length);
    assert_reads("tool", "B.class", LONG_TEXT, "tool");
}

START_TEST(opens_a_jar_with_an_odd_name) {
    enum { HIGH_BYTE_OF_FLAGS = 9, NAME_IS_UTF8 = 8, NAME = 46 }; // Within an entry of the jar's directory.
    JarImage jar = make_jar();
    char *entry = find(&jar, "PK\1\2");
    entry[HIGH_BYTE_OF_FLAGS] |= NAME_IS_UTF8;
    entry[NAME] = "\1\xe9"[_i];
    write_file("odd.jar", "", jar.bytes, jar.length);
    assert_reads("odd.jar", "B.class", LONG_TEXT, "odd.jar");
}

START_TEST(prefers_the_last_duplicate) {
    JarImage jar = make_jar();
    for (char *name; (name = find(&jar, "B.class"));) *name = 'A';
    write_file("twice.jar", "", jar.bytes, jar.length);
    assert_reads("twice.jar", "A.class", LONG_TEXT, "twice.jar");
}

START_TEST(skips_and_names_a_jar_that_is_cut_short) {
    JarImage jar = make_jar();
    for (size_t length = 0; length < jar.length; length += 7) {
        write_file("cut.jar", "", jar.bytes, length);
        assert_reads("cut.jar:good.jar", "A.class", "stored", "good.jar");
        ClassPath *path = class_path_open("good.jar:cut.jar");
        AUTO_FREE char *damage = class_path_find_damage(path);
        ck_assert_ptr_nonnull(damage);
        ASSERT_CONTAINS(damage, "cannot open the jar cut.jar: ");
        class_path_close(path);
    }
}

START_TEST(reports_a_damaged_entry) {
    JarImage jar = make_jar();
    *find(&jar, "stored") = 'S';
    write_file("bad.jar", "", jar.bytes, jar.length);
    assert_unreadable("bad.jar:good.jar", "cannot read A.class in bad.jar: CRC error");
}

START_TEST(refuses_a_huge_file) {
    enum { HIGH_BYTE_OF_SIZE = 27 }; // Within an entry of the jar's directory.
    JarImage jar = make_jar();
    find(&jar, "PK\1\2")[HIGH_BYTE_OF_SIZE] = 0x70;
    write_file("huge.jar", "", jar.bytes, jar.length);
    assert_unreadable("huge.jar", "limit of 64 MB");
    write_file("classes/A.class", "", "", 0);
    ck_assert_int_eq(truncate("classes/A.class", RESOURCE_SIZE_LIMIT + 1), 0);
    assert_unreadable("classes", "limit of 64 MB");
}

static void *read_repeatedly(void *path) {
    for (int i = 0; i < 500; i++) {
        Resource resource = class_path_read(path, "B.class", &arena);
        if (!resource.bytes || memcmp(resource.bytes, LONG_TEXT, strlen(LONG_TEXT)) != 0) return NULL;
    }
    return path;
}

START_TEST(serves_several_threads) {
    make_jar();
    ClassPath *path = class_path_open("good.jar");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_create(&threads[i], NULL, read_repeatedly, path);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
    class_path_close(path);
}

TCase *class_path_tests(void) {
    TCase *tests = tcase_create("class path");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, searches_in_order);
    tcase_add_test(tests, opens_a_jar_behind_a_script);
    tcase_add_loop_test(tests, opens_a_jar_with_an_odd_name, 0, 2);
    tcase_add_test(tests, prefers_the_last_duplicate);
    tcase_add_test(tests, skips_and_names_a_jar_that_is_cut_short);
    tcase_add_test(tests, reports_a_damaged_entry);
    tcase_add_test(tests, refuses_a_huge_file);
    tcase_add_test(tests, serves_several_threads);
    return tests;
}
