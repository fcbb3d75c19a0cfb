// Tests of the command line. Check runs each in a process of its own, so each starts from the default options.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gc/heap/memory.h"
#include "support/log.h"
#include "vm/jdk/version.h"
#include "vm/options/option_table.h"
#include "vm/options/words.h"

// Check has a macro named like support's fail(), so it comes last.
#include <check.h>

// Mock collectors, one of which HotSpot does not know.
struct Collector {
    const char *name;
};
static const Collector serial = {"Serial"}, homemade = {"Homemade"};
const Collector *const gc_collectors[] = {&serial, &homemade, NULL};
const char *gc_collector_name(const Collector *collector) { return collector->name; }

// A mock machine.
size_t memory_physical(void) { return 8 * GB; }

static void clear_environment(void) {
    unsetenv("CLASSPATH");
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("JDK_JAVA_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    ck_assert_int_eq(dup2(memfd_create("stderr", 0), STDERR_FILENO), STDERR_FILENO);
}

static void parse(const char *line) {
    Words words = {0};
    words_add_variable(&words, "the test", line);
    options_parse(words.count, words.items);
}

static void parse_for_jdk(const char *line, int version) {
    parse(line);
    options.java_home = options.jdk_path = "/jdk";
    options.jdk_version = "25.0.1";
    jdk = jdk_traits(version);
    options_supply_properties();
}

// Returns the path of a file that vanishes with the process.
static char *file_with(const char *text) {
    int file = memfd_create("test", 0);
    ck_assert_int_eq(write(file, text, strlen(text)), strlen(text));
    return text_format("/proc/self/fd/%d", file);
}

static const char *printed_by(void (*print)(FILE *)) {
    static char text[16 * KB];
    FILE *stream = fmemopen(text, sizeof text, "w");
    print(stream);
    fclose(stream);
    return text;
}

static void assert_contains(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "'%.500s' lacks '%s'", text, part);
}

static void assert_refused(const char *line, const char *message) {
    pid_t child = fork();
    if (child == 0) {
        parse(line);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == 1, "%s was not refused", line);
    char text[KB] = "";
    ck_assert_int_gt(pread(STDERR_FILENO, text, sizeof text - 1, 0), 0);
    assert_contains(text, "Error: ");
    assert_contains(text, message);
}

START_TEST(sizes_take_units_and_the_last_wins) {
    parse("-Xmx1m -Xmx2G -Xms4096k -Xmn3M -Xss262144 -XX:PretenureSizeThreshold=1K Main");
    ck_assert_uint_eq(options.gc.max_heap_size, 2 * GB);
    ck_assert_uint_eq(options.gc.initial_heap_size, 4 * MB);
    ck_assert_uint_eq(options.gc.new_size, 3 * MB);
    ck_assert_uint_eq(options.gc.max_new_size, 3 * MB);
    ck_assert_uint_eq(options.thread_stack_size, 256 * KB);
    ck_assert_uint_eq(options.gc.pretenure_size_threshold, KB);
}

START_TEST(flags_set_their_fields) {
    parse("-XX:+UseSerialGC -XX:-UseSerialGC -XX:+UseHomemadeGC -XX:+UseHomemadeGC -XX:-UseSerialGC -XX:NewRatio=3 "
          "-XX:-UseCompressedOops -XX:ThreadStackSize=512 -XX:-OptimizeBytecode -Xverify:all --enable-preview");
    ck_assert_ptr_eq(options.gc.collector, &homemade);
    ck_assert_uint_eq(options.gc.new_ratio, 3);
    ck_assert_uint_eq(options.thread_stack_size, 512 * KB);
    ck_assert(!options.gc.use_compressed_oops && !options.optimize_bytecode && options.link_call_sites_in_vm);
    ck_assert(options.verify_bytecode && options.verify_jdk_bytecode && options.enable_preview);
}

START_TEST(options_end_at_the_main_class) {
    parse("-cp lib -Xint -Dkey Main -Xmx1g @absent ''");
    ck_assert_str_eq(launch.target, "Main");
    ck_assert_uint_eq(launch.arguments.count, 3);
    ck_assert_str_eq(launch.arguments.items[1], "@absent");
    ck_assert_uint_eq(options.gc.max_heap_size, 0);
    ck_assert_uint_eq(options.vm_arguments.count, 2);
    ck_assert_str_eq(options.vm_arguments.items[1], "-Dkey");
}

START_TEST(assertion_rules_keep_their_order) {
    parse("-ea -esa -da:shop... -enableassertions:shop.Cart -da:... Main");
    ck_assert(options.user_assertions && options.system_assertions);
    const AssertionRule expected[] = {{"shop", true, false}, {"shop.Cart", false, true}, {"", true, false}};
    ck_assert_uint_eq(options.assertion_rules.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_str_eq(options.assertion_rules.items[i].name, expected[i].name);
        ck_assert_int_eq(options.assertion_rules.items[i].is_package, expected[i].is_package);
        ck_assert_int_eq(options.assertion_rules.items[i].enabled, expected[i].enabled);
    }
}

static const char *const properties[][3] = {
    {"Main", "java.class.path", "."},
    {"Main", "java.vm.name", "gari"},
    {"Main", "java.vm.specification.version", "25"},
    {"Main a b", "sun.java.command", "Main a b"},
    {"-Da=1 -Da=b=c Main", "a", "b=c"},
    {"-Djava.library.path=mine Main", "java.library.path", "mine"},
    {"-cp a:absent/*: Main", "java.class.path", "a:absent/*:"},
    {"-cp lib -jar -Xint app.jar", "java.class.path", "app.jar"},
    {"-m shop/shop.Main", "jdk.module.main", "shop"},
    {"--module=shop", "java.class.path", ""},
    {"-p mods Main", "jdk.module.path", "mods"},
    {"--add-opens a/b=c --add-opens=d/e=f Main", "jdk.module.addopens.1", "d/e=f"},
    {"-XX:MaxDirectMemorySize=1k Main", "sun.nio.MaxDirectMemorySize", "1024"},
    {"-Xbootclasspath/a:x -Xbootclasspath/a:y Main", "jdk.boot.class.path.append", "x:y"},
    {"--source 17 /dev/null x", "sun.java.command",
     "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher /dev/null x"},
};

START_TEST(options_become_properties) {
    parse_for_jdk(properties[_i][0], 25);
    ck_assert_pstr_eq(options_property(properties[_i][1]), properties[_i][2]);
}

static const char *const argument_files[][2] = {
    {"\xEF\xBB\xBFone\r\n\ttwo\r\n", "one|two|"},
    {"# comment\none# more\n'#two' #", "one|#two|"},
    {"a\"b c\"d '' \"it's\"", "ab cd||it's|"},
    {"\"tab\\t \\\\ \\\"\" c:\\plain", "tab\t \\ \"|c:\\plain|"},
    {"\"joined \\\r\n     lines\"", "joined lines|"},
    {"\"open\nnext \"end\\", "open|next|end|"},
    {"", ""},
};

START_TEST(argument_files_split_into_words) {
    Words words = {0};
    words_add_file(&words, file_with(argument_files[_i][0]));
    const char *joined = "";
    for (size_t i = 0; i < words.count; i++) joined = text_format("%s%s|", joined, words.items[i]);
    ck_assert_str_eq(joined, argument_files[_i][1]);
}

START_TEST(an_argument_file_stands_for_its_words) {
    parse(text_format("-cp @%s -Dat=@x @@Main", file_with("lib -Xmx8m")));
    ck_assert_str_eq(options_property("java.class.path"), "lib");
    ck_assert_uint_eq(options.gc.max_heap_size, 8 * MB);
    ck_assert_str_eq(launch.target, "@Main");
}

START_TEST(the_command_line_overrides_the_environment) {
    setenv("JAVA_TOOL_OPTIONS", "-Da=tool -Db=tool -Dc='t o o l'", 1);
    setenv("JDK_JAVA_OPTIONS", "-Da=jdk -Db=jdk", 1);
    parse("-Da=line Main");
    ck_assert_str_eq(options_property("a"), "line");
    ck_assert_str_eq(options_property("b"), "jdk");
    ck_assert_str_eq(options_property("c"), "t o o l");
}

static const char *const bad_variables[][3] = {
    {"JAVA_TOOL_OPTIONS", "-cp lib", "not allowed in JAVA_TOOL_OPTIONS"},
    {"JAVA_TOOL_OPTIONS", "-Da='open", "quote is not closed"},
    {"JDK_JAVA_OPTIONS", "Main", "can only hold options"},
    {"JDK_JAVA_OPTIONS", "-jar", "cannot say what to run"},
};

START_TEST(the_environment_holds_only_options) {
    setenv(bad_variables[_i][0], bad_variables[_i][1], 1);
    assert_refused("Main", bad_variables[_i][2]);
}

static const char *const mistakes[][2] = {
    {"-XX:NewRation=3", "Did you mean -XX:NewRatio=3?"},
    {"-XX:-usecompressedoops", "Did you mean -XX:-UseCompressedOops?"},
    {"-XX:+UseHomemade", "Did you mean -XX:+UseHomemadeGC?"},
    {"--add-open=a/b=c", "Did you mean --add-opens=a/b=c?"},
    {"-xlog:gc", "Did you mean -Xlog:gc?"},
    {"-easy", "unknown option -easy"},
    {"-XX:", "unknown option -XX:"},
    {"-", "unknown option -"},
    {"-XX:+NewRatio", "give -XX:NewRatio=N"},
    {"-XX:VerifyAfterGC=true", "give -XX:+VerifyAfterGC or -XX:-VerifyAfterGC"},
    {"-XX:UseSerialGC", "as in -XX:+UseSerialGC"},
    {"-XX:SurvivorRatio=0", "from 1 to 2147483647"},
    {"-XX:MaxTenuringThreshold=17", "from 0 to 16"},
    {"-Xmx1,5g", "invalid size in -Xmx1,5g"},
    {"-Xmx512mb", "invalid size"},
    {"-Xmx17179869184g", "invalid size"},
    {"-Xss2g", "between 64k and 1g"},
    {"-XX:+UseSerialGC -XX:+UseHomemadeGC", "two collectors at once"},
    {"-Xverify:some", "all, remote or none"},
    {"--add-opens -cp lib", "--add-opens needs a value"},
    {"--patch-module java.base=patch", "does not support patching"},
    {"-jar -m shop", "only one of"},
    {"-Xmx0x", "invalid size"},
    {"-XX:MaxRAMFraction=0", "at least 1"},
    {"@/dev/zero", "binary"},
    {"@/", "cannot read the argument file"},
};

START_TEST(a_mistake_is_named) { assert_refused(mistakes[_i][0], mistakes[_i][1]); }

START_TEST(older_options_configure_the_log) {
    parse("-verbose:class -XX:+PrintGCDetails Main");
    ck_assert(log_enabled(LOG_INFO, LOG_CLASS | LOG_LOAD));
    ck_assert(log_enabled(LOG_INFO, LOG_GC | LOG_HEAP));
}

START_TEST(the_table_feeds_help_and_flags) {
    const char *help = printed_by(options_print_help);
    assert_contains(help, "-XX:+UseHomemadeGC");
    for (size_t i = 0; i < option_count; i++)
        if (option_table[i].help && option_table[i].names[0]) assert_contains(help, option_table[i].names[0]);

    parse("-Xmx1m -Xss2m -XX:+UseSerialGC");
    const char *flags = printed_by(options_print_flags);
    assert_contains(flags, "   size_t MaxHeapSize                              = 1048576 ");
    assert_contains(flags, "ThreadStackSize                          = 2048 ");
    assert_contains(flags, "UseSerialGC                              = true ");
    assert_contains(flags, "UseHomemadeGC                            = false ");
}

int main(void) {
    TCase *tests = tcase_create("options");
    tcase_add_checked_fixture(tests, clear_environment, NULL);
    tcase_add_test(tests, sizes_take_units_and_the_last_wins);
    tcase_add_test(tests, flags_set_their_fields);
    tcase_add_test(tests, options_end_at_the_main_class);
    tcase_add_test(tests, assertion_rules_keep_their_order);
    tcase_add_loop_test(tests, options_become_properties, 0, COUNT_OF(properties));
    tcase_add_loop_test(tests, argument_files_split_into_words, 0, COUNT_OF(argument_files));
    tcase_add_test(tests, an_argument_file_stands_for_its_words);
    tcase_add_test(tests, the_command_line_overrides_the_environment);
    tcase_add_loop_test(tests, the_environment_holds_only_options, 0, COUNT_OF(bad_variables));
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, older_options_configure_the_log);
    tcase_add_test(tests, the_table_feeds_help_and_flags);
    Suite *suite = suite_create("options");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
