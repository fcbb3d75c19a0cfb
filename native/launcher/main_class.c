// The JDK's LauncherHelper knows the rules: manifests, modules, and which methods count as main. Where it would end
// the process without naming the cause, the launcher looks first and says more.
#include "native/launcher/main_class.h"

#include <unistd.h>

#include "classfile/class_path.h"
#include "native/launcher/java_calls.h"
#include "vm/jdk/version.h"
#include "vm/options/command_line.h"
#include "vm/tools_door.h"

// ---- Loading ----

static jstring manifest_value(JNIEnv *env, jobject attributes, const char *name) {
    jstring value = launcher_call(env, attributes, "getValue", "(Ljava/lang/String;)Ljava/lang/String;",
                                  launcher_string(env, name));
    launcher_check(env, "cannot read the manifest of %s", launch.target);
    return value;
}

// The JarFile stays open, so that the JDK finds its index ready when it opens the jar again.
static jstring jar_main_class_name(JNIEnv *env) {
    const char *path = launch.target;
    if (access(path, R_OK) != 0) fail("Unable to access jarfile %s: %m", path);
    jclass jar_class = launcher_class(env, "java/util/jar/JarFile");
    jmethodID constructor = (*env)->GetMethodID(env, jar_class, "<init>", "(Ljava/lang/String;)V");
    launcher_check(env, "cannot find the constructor of JarFile");
    jobject jar = (*env)->NewObject(env, jar_class, constructor, launcher_string(env, path));
    launcher_check(env, "Invalid or corrupt jarfile %s", path);

    jobject manifest = launcher_call(env, jar, "getManifest", "()Ljava/util/jar/Manifest;");
    launcher_check(env, "Invalid or corrupt jarfile %s", path);
    if (!manifest) fail("no main manifest attribute, in %s: it has no META-INF/MANIFEST.MF", path);
    jobject attributes = launcher_call(env, manifest, "getMainAttributes", "()Ljava/util/jar/Attributes;");
    launcher_check(env, "cannot read the manifest of %s", path);

    jstring name = manifest_value(env, attributes, "Main-Class");
    if (!name) fail("no main manifest attribute, in %s: its manifest names no Main-Class", path);
    if (!vm_tools && manifest_value(env, attributes, "Launcher-Agent-Class"))
        fail("this gari was built without vm/tools, and does not support Java agents: the manifest of %s has a "
             "Launcher-Agent-Class",
             path);
    name = launcher_call(env, name, "trim", "()Ljava/lang/String;");
    launcher_check(env, "cannot read the manifest of %s", path);
    return name;
}

// The JDK's class loader passes over a jar or an entry that it cannot read, says nothing, and tests no checksum.
static char *find_damage(const char *class_name) {
    AUTO_FREE char *file_name = text_format("%s.class", class_name);
    for (char *c = file_name; c < file_name + strlen(class_name); c++) *c = *c == '.' ? '/' : *c;
    ClassPath *path = class_path_open(options_property("java.class.path"));
    Arena arena = {0};
    char *damage = class_path_read(path, file_name, &arena).problem;
    if (!damage) damage = class_path_find_damage(path);
    arena_release(&arena);
    class_path_close(path);
    return damage;
}

// A likely reason why the class did not load, as a further line (to be freed); or an empty text.
static char *explain_failure(const char *name) {
    const char *extension = strrchr(name, '.');
    if (extension && launch.mode == LAUNCH_CLASS) {
        if (text_equals(extension, ".java")) return text_format("\nThere is no source file %s either.", launch.target);
        if (text_equals(extension, ".class")) return text_format("\nGive the name of the class, without .class.");
        if (text_equals(extension, ".jar")) return text_format("\nTo run a jar, put -jar before it.");
    }
    if (text_starts_with(name, "\u2013") || text_starts_with(name, "\u2014"))
        return text_format("\nThat starts with a typographic dash. An option starts with a plain '-'.");
    AUTO_FREE char *damage = find_damage(name);
    return damage ? text_format("\nA file on the class path is damaged: %s", damage) : text_format("%s", "");
}

static bool is_instance(JNIEnv *env, jobject object, const char *class_name) {
    return (*env)->IsInstanceOf(env, object, launcher_class(env, class_name));
}

static void check_class_loads(JNIEnv *env, jstring name) {
    jobject loader =
        launcher_call_static(env, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    launcher_check(env, "cannot get the system class loader");
    name = launcher_call(env, name, "replace", "(CC)Ljava/lang/String;", '/', '.');
    launcher_check(env, "cannot read the name of the main class");
    launcher_call_static(env, "java/lang/Class", "forName",
                         "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;", name, JNI_FALSE, loader);
    jthrowable exception = (*env)->ExceptionOccurred(env);
    if (!exception) return;
    (*env)->ExceptionClear(env);
    // A manifest's Add-Exports may yet grant the access, and LauncherHelper reports it if not.
    if (is_instance(env, exception, "java/lang/IllegalAccessError")) return;

    const char *text = launcher_text(env, name);
    bool is_absent = is_instance(env, exception, "java/lang/ClassNotFoundException") ||
                     is_instance(env, exception, "java/lang/NoClassDefFoundError");
    fail("Could not %sload main class %s\nCaused by: %s%s", is_absent ? "find or " : "", text,
         launcher_describe(env, exception), explain_failure(text));
}

static void check_compiler_is_present(JNIEnv *env) {
    jobject layer = launcher_call_static(env, "java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;");
    launcher_check(env, "cannot get the boot layer");
    jobject module = launcher_call(env, layer, "findModule", "(Ljava/lang/String;)Ljava/util/Optional;",
                                   launcher_string(env, "jdk.compiler"));
    launcher_check(env, "cannot search the boot layer");
    launcher_call(env, module, "get", "()Ljava/lang/Object;");
    launcher_check(env, "cannot run a source file without the module jdk.compiler in %s", options.jdk_path);
}

jclass main_class_load(JNIEnv *env) {
    jstring name = launcher_string(env, options_main_name());
    if (launch.mode == LAUNCH_CLASS) check_class_loads(env, name);
    if (launch.mode == LAUNCH_JAR) check_class_loads(env, jar_main_class_name(env));
    if (launch.mode == LAUNCH_SOURCE) check_compiler_is_present(env);
    jclass main_class = launcher_call_static(env, LAUNCHER_HELPER, "checkAndLoadMain",
                                             "(ZILjava/lang/String;)Ljava/lang/Class;", JNI_TRUE, launch.mode, name);
    launcher_check(env, "Could not load the main class of %s", launch.target);
    return main_class;
}

// ---- Running ----

typedef struct {
    bool is_static, takes_arguments;
} MainKind;

// Each JDK's LauncherHelper notes in its own way which main method it chose.
static MainKind main_kind(JNIEnv *env) {
    if (jdk->main_report == MAIN_ALWAYS_CLASSIC) return (MainKind){.is_static = true, .takes_arguments = true};
    jclass helper = launcher_class(env, LAUNCHER_HELPER);
    if (jdk->main_report == MAIN_IN_TYPE_BITS) {
        enum { WITHOUT_ARGUMENTS = 1, NOT_STATIC = 2 };
        jfieldID field = (*env)->GetStaticFieldID(env, helper, "mainType", "I");
        launcher_check(env, "cannot tell the kind of the main method");
        jint type = (*env)->GetStaticIntField(env, helper, field);
        return (MainKind){.is_static = !(type & NOT_STATIC), .takes_arguments = !(type & WITHOUT_ARGUMENTS)};
    }
    jfieldID is_static = (*env)->GetStaticFieldID(env, helper, "isStaticMain", "Z");
    jfieldID has_no_arguments = is_static ? (*env)->GetStaticFieldID(env, helper, "noArgMain", "Z") : NULL;
    launcher_check(env, "cannot tell the kind of the main method");
    return (MainKind){.is_static = (*env)->GetStaticBooleanField(env, helper, is_static),
                      .takes_arguments = !(*env)->GetStaticBooleanField(env, helper, has_no_arguments)};
}

static jobjectArray main_arguments(JNIEnv *env) {
    jsize count = (jsize)launch.arguments.count;
    jobjectArray array = (*env)->NewObjectArray(env, count, launcher_class(env, "java/lang/String"), NULL);
    launcher_check(env, "cannot pass on the command line");
    for (jsize i = 0; i < count; i++) {
        jstring argument = launcher_string(env, launch.arguments.items[i]);
        (*env)->SetObjectArrayElement(env, array, i, argument);
        (*env)->DeleteLocalRef(env, argument);
    }
    return array;
}

void main_class_run(JNIEnv *env, jclass main_class) {
    MainKind kind = main_kind(env);
    const char *descriptor = kind.takes_arguments ? "([Ljava/lang/String;)V" : "()V";
    jobjectArray arguments = main_arguments(env);
    if (kind.is_static) {
        jmethodID method = (*env)->GetStaticMethodID(env, main_class, "main", descriptor);
        if (method) (*env)->CallStaticVoidMethod(env, main_class, method, arguments);
        return;
    }
    jmethodID constructor = (*env)->GetMethodID(env, main_class, "<init>", "()V");
    jobject program = constructor ? (*env)->NewObject(env, main_class, constructor) : NULL;
    jmethodID method = program ? (*env)->GetMethodID(env, main_class, "main", descriptor) : NULL;
    if (method) (*env)->CallVoidMethod(env, program, method, arguments);
}
