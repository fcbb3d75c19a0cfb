// Tests of -Xlog. Check runs each in a process of its own; here each also has its own folder, with stdout in a file.
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/log.h"

// Check has a macro named like support's fail(), so it comes last.
#include <check.h>

static char folder[] = "/tmp/gari-log-XXXXXX";

static void enter_folder(void) {
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    ck_assert_int_eq(dup2(creat("stdout", 0600), STDOUT_FILENO), STDOUT_FILENO);
    ck_assert_int_eq(dup2(creat("stderr", 0600), STDERR_FILENO), STDERR_FILENO);
}

static int remove_file(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS); }

static void configure(const char *option) { ck_assert_pstr_eq(log_configure(option), NULL); }

static const char *contents(const char *path) {
    static char text[64 * KB];
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "there is no file %s", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void assert_matches(const char *text, const char *pattern) {
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED), 0);
    ck_assert_msg(regexec(&regex, text, 0, NULL, 0) == 0, "'%.500s' does not match %s", text, pattern);
    regfree(&regex);
}

static const struct {
    const char *option;
    LogTags tags;
    LogLevel lowest; // The lowest level at which those tags are logged.
} selections[] = {
    {":gc", LOG_GC, LOG_INFO},
    {":gc", LOG_GC | LOG_HEAP, LOG_WARNING},
    {":gc*", LOG_GC | LOG_HEAP, LOG_INFO},
    {":gc*", LOG_SAFEPOINT, LOG_WARNING},
    {":heap+gc=debug", LOG_GC | LOG_HEAP, LOG_DEBUG},
    {":gc+heap=debug", LOG_GC, LOG_WARNING},
    {":gc+heap*=trace", LOG_GC | LOG_HEAP | LOG_EXIT, LOG_TRACE},
    {":gc*,heap*=off", LOG_GC | LOG_HEAP, LOG_OFF},
    {":heap*=off,gc*", LOG_GC | LOG_HEAP, LOG_INFO},
    {":GC=Debug:STDERR:Uptime", LOG_GC, LOG_DEBUG},
    {":all=error", LOG_CLASS, LOG_ERROR},
    {"", LOG_CLASS | LOG_LOAD, LOG_INFO},
    {":disable", LOG_GC, LOG_OFF},
};

START_TEST(selectors_choose_by_tags_and_level) {
    configure(selections[_i].option);
    for (LogLevel level = LOG_TRACE; level < LOG_OFF; level++)
        ck_assert_int_eq(log_enabled(level, selections[_i].tags), level >= selections[_i].lowest);
}

START_TEST(only_warnings_show_by_default) {
    log_print(LOG_INFO, LOG_GC, "quiet");
    log_print(LOG_WARNING, LOG_GC | LOG_HEAP, "%d%% full", 99);
    ck_assert_str_eq(contents("stdout"), "");
    assert_matches(contents("stderr"), "^\\[[0-9]+\\.[0-9]{3}s]\\[warning]\\[gc,heap] 99% full\n$");
}

START_TEST(columns_keep_their_widest_width) {
    configure(":gc*=debug::tags,level");
    log_print(LOG_INFO, LOG_GC, "one");
    log_print(LOG_DEBUG, LOG_GC | LOG_PHASES, "two");
    log_print(LOG_INFO, LOG_GC, "three");
    ck_assert_str_eq(contents("stdout"), "[info][gc] one\n[debug][gc,phases] two\n[info ][gc       ] three\n");
}

START_TEST(every_decorator_has_hotspots_shape) {
    setenv("TZ", "BRT3", 1);
    tzset();
    configure(":gc::tg,l,ti,p,hn,un,tn,um,tm,u,utc,t");
    log_print(LOG_INFO, LOG_GC, "text");
#define DATE "[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\\.[0-9]{3}"
    assert_matches(contents("stdout"),
                   "^\\[" DATE "-0300]\\[" DATE "\\+0000]\\[[0-9]+\\.[0-9]{3}s]\\[[0-9]{13}ms]\\[[0-9]+ms]"
                   "\\[[0-9]+ns]\\[[0-9]+ns]\\[[^]]+]\\[[0-9]+]\\[[0-9]+]\\[info]\\[gc] text\n$");
}

START_TEST(options_add_up_for_each_output) {
    configure(":gc:a.log:none");
    configure(":safepoint:file=a.log:none");
    configure(":safepoint:file=\"b:1.log\":level");
    log_print(LOG_INFO, LOG_GC, "collected");
    log_print(LOG_INFO, LOG_SAFEPOINT, "stopped");
    ck_assert_str_eq(contents("a.log"), "collected\nstopped\n");
    ck_assert_str_eq(contents("b:1.log"), "[info] stopped\n");
    ck_assert_str_eq(contents("stdout"), "");
}

START_TEST(file_names_take_process_and_time) {
    configure(":gc:file=gc-%p-%t-%s.log");
    AUTO_FREE char *pattern = text_format("gc-%d-2[0-9][0-9][0-9]-*-*_*-*-*-%%s.log", getpid());
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    globfree(&found);
}

START_TEST(earlier_logs_are_kept) {
    for (int run = 0; run < 3; run++) {
        log_reset();
        configure(":gc:gc.log:none");
        log_print(LOG_INFO, LOG_GC, "run %d", run);
    }
    ck_assert_str_eq(contents("gc.log.0"), "run 0\n");
    ck_assert_str_eq(contents("gc.log.1"), "run 1\n");
    ck_assert_str_eq(contents("gc.log"), "run 2\n");
}

START_TEST(full_files_rotate_over_the_oldest) {
    configure(":gc:gc.log:none:filecount=2,filesize=4");
    for (int line = 1; line <= 7; line++) log_print(LOG_INFO, LOG_GC, "%d", line);
    ck_assert_str_eq(contents("gc.log.1"), "3\n4\n");
    ck_assert_str_eq(contents("gc.log.0"), "5\n6\n");
    ck_assert_str_eq(contents("gc.log"), "7\n");
    ck_assert_int_ne(access("gc.log.2", F_OK), 0);
}

START_TEST(a_deleted_log_comes_back_at_its_rotation) {
    configure(":gc:gc.log:none:filecount=2,filesize=4");
    ck_assert_int_eq(unlink("gc.log"), 0);
    for (int line = 1; line <= 3; line++) log_print(LOG_INFO, LOG_GC, "%d", line);
    ck_assert_str_eq(contents("gc.log"), "3\n");
}

START_TEST(a_link_to_stdout_is_written_through) {
    ck_assert_int_eq(symlink("stdout", "link"), 0);
    configure(":gc:link:none:filesize=1");
    log_print(LOG_INFO, LOG_GC, "through");
    ck_assert_str_eq(contents("stdout"), "through\n");
    ck_assert_int_ne(access("link.0", F_OK), 0);
}

START_TEST(a_tag_of_hotspot_gets_a_warning) {
    configure(":gc+cds*,jfr=off");
    assert_matches(contents("stderr"), "^[^\n]*\\[warning]\\[logging] gari logs nothing with the tag 'cds'\n$");
    ck_assert(!log_enabled(LOG_INFO, LOG_GC));
}

static const char *const mistakes[][2] = {
    {":gc+haep:gc.log", "unknown log tag 'haep'. Did you mean 'heap'"},
    {":gc=inf:gc.log", "unknown log level 'inf'. Did you mean 'info'"},
    {":gc,:gc.log", "tag is missing"},
    {":gc:gc.log:uptme", "unknown log decorator 'uptme'. Did you mean 'uptime'"},
    {":gc:gc.log::filecont=3", "Did you mean 'filecount'"},
    {":gc:gc.log::filecount=1001", "filecount must be a number from 0 to 1000"},
    {":gc:gc.log::filesize=big", "filesize must be a size"},
    {":gc:gc.log:::more", "'more' follows"},
    {":gc:fle=gc.log", "unknown log output"},
    {":gc:file=", "name of the log file is missing"},
    {":gc:file=\"gc.log", "quotes"},
    {":gc:absent/gc.log", "cannot open the log file absent/gc.log: No such file"},
};

START_TEST(a_mistake_is_named_and_changes_nothing) {
    AUTO_FREE char *problem = log_configure(mistakes[_i][0]);
    ck_assert_ptr_nonnull(problem);
    assert_matches(problem, mistakes[_i][1]);
    ck_assert(!log_enabled(LOG_INFO, LOG_GC));
    ck_assert_int_ne(access("gc.log", F_OK), 0);
}

static void *log_many_lines(UNUSED void *argument) {
    for (int i = 0; i < 500; i++) log_print(LOG_INFO, LOG_GC, "whole %s", "line");
    return NULL;
}

START_TEST(threads_write_whole_lines) {
    configure(":gc::tags");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_create(&threads[i], NULL, log_many_lines, NULL);
    for (size_t i = 0; i < COUNT_OF(threads); i++) pthread_join(threads[i], NULL);
    assert_matches(contents("stdout"), "^(\\[gc] whole line\n)+$");
    ck_assert_uint_eq(strlen(contents("stdout")), 2000 * strlen("[gc] whole line\n"));
}

int main(void) {
    TCase *tests = tcase_create("log");
    tcase_add_checked_fixture(tests, enter_folder, remove_folder);
    tcase_add_loop_test(tests, selectors_choose_by_tags_and_level, 0, COUNT_OF(selections));
    tcase_add_test(tests, only_warnings_show_by_default);
    tcase_add_test(tests, columns_keep_their_widest_width);
    tcase_add_test(tests, every_decorator_has_hotspots_shape);
    tcase_add_test(tests, options_add_up_for_each_output);
    tcase_add_test(tests, file_names_take_process_and_time);
    tcase_add_test(tests, earlier_logs_are_kept);
    tcase_add_test(tests, full_files_rotate_over_the_oldest);
    tcase_add_test(tests, a_deleted_log_comes_back_at_its_rotation);
    tcase_add_test(tests, a_link_to_stdout_is_written_through);
    tcase_add_test(tests, a_tag_of_hotspot_gets_a_warning);
    tcase_add_loop_test(tests, a_mistake_is_named_and_changes_nothing, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, threads_write_whole_lines);
    Suite *suite = suite_create("log");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
