// JNI: strings. Native code gets a copy of the characters, since they may move, and most are not kept as UTF-16.
#include "vm/objects/strings.h"

#include "native/jni/functions.h"
#include "vm/objects/exceptions.h"

static jstring new_string(JNIEnv *env, const jchar *chars, jsize length) {
    ENTER_JNI(env);
    if (length >= 0) return JNI_RESULT(string_from_utf16(thread, chars, length));
    return throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    ENTER_JNI(env);
    return JNI_RESULT(string_new(thread, text));
}

static jsize get_length(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_length(handle_get(string));
}

static jlong get_utf_length_as_long(JNIEnv *env, jstring handle) {
    ENTER_VM(env);
    Object *string = handle_get(handle);
    return (jlong)string_encode(string, 0, string_length(string), NULL);
}

static jsize get_utf_length(JNIEnv *env, jstring string) {
    jlong length = get_utf_length_as_long(env, string);
    return (jsize)MIN(length, INT32_MAX - 1);
}

static void copy_chars(Object *string, jsize start, jsize count, jchar *out) {
    for (jsize i = 0; i < count; i++) out[i] = string_char_at(string, start + i);
}

static const jchar *get_chars(JNIEnv *env, jstring handle, jboolean *is_copy) {
    ENTER_JNI(env);
    jsize length = string_length(handle_get(handle));
    jchar *chars = jni_allocate_copy(thread, ((size_t)length + 1) * sizeof *chars);
    if (!chars) return NULL;
    copy_chars(handle_get(handle), 0, length, chars);
    chars[length] = 0;
    if (is_copy) *is_copy = JNI_TRUE;
    return chars;
}

static const char *get_utf_chars(JNIEnv *env, jstring handle, jboolean *is_copy) {
    ENTER_JNI(env);
    Object *string = handle_get(handle);
    if (!string) return NULL;
    char *text = jni_allocate_copy(thread, string_encode(string, 0, string_length(string), NULL) + 1);
    if (!text) return NULL;
    text[string_encode(string, 0, string_length(string), text)] = 0;
    if (is_copy) *is_copy = JNI_TRUE;
    return text;
}

static void release_chars(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *chars) { free((void *)chars); }
static void release_utf_chars(UNUSED JNIEnv *env, UNUSED jstring string, const char *text) { free((void *)text); }

static bool check_region(Thread *thread, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(handle_get(string)) - count) return true;
    return throw_plain(thread, "java/lang/StringIndexOutOfBoundsException");
}

static void get_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *out) {
    ENTER_JNI(env);
    if (check_region(thread, string, start, count)) copy_chars(handle_get(string), start, count, out);
}

// The specification promises no terminator, but libjava relies on HotSpot's.
static void get_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *out) {
    ENTER_JNI(env);
    if (check_region(thread, string, start, count) && out)
        out[string_encode(handle_get(string), start, count, out)] = 0;
}

void jni_add_strings(JniTable *table) {
    table->named.NewString = new_string;
    table->named.NewStringUTF = new_string_utf;
    table->named.GetStringLength = get_length;
    table->named.GetStringUTFLength = get_utf_length;
    table->numbered[JNI_GET_STRING_UTF_LENGTH_AS_LONG] = get_utf_length_as_long;
    table->named.GetStringChars = get_chars;
    table->named.ReleaseStringChars = release_chars;
    table->named.GetStringUTFChars = get_utf_chars;
    table->named.ReleaseStringUTFChars = release_utf_chars;
    table->named.GetStringRegion = get_region;
    table->named.GetStringUTFRegion = get_utf_region;
}
