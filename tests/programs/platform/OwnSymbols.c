#include <jni.h>
#include <stdio.h>

#define FUNCTIONS(X) X(OpenSSL_version) X(BZ2_bzlibVersion) X(zlibVersion) X(zip_libzip_version) X(ffi_call)

static const char own[] = "the library's own";

#define DEFINE(name) \
    JNIEXPORT const char *name(void) { return own; }
FUNCTIONS(DEFINE)

JNIEXPORT jstring JNICALL Java_OwnSymbols_answers(JNIEnv *env, jclass class) {
    (void)class;
    char text[512], *end = text;
#define ASK(name) end += sprintf(end, #name ": %s\n", name() == own ? own : "another's");
    FUNCTIONS(ASK)
    return (*env)->NewStringUTF(env, text);
}
