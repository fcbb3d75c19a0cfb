// The tree of thread groups, which is all in Java's objects.
#include "vm/concurrency/java_thread.h"
#include "vm/objects/strings.h"
#include "vm/tools/jvmti/environment.h"

static bool is_group(Handle object) {
    return handle_get(object) && class_extends_boot_class(handle_class(object), SYMBOL("java/lang/ThreadGroup"));
}

static jvmtiError get_top_groups(UNUSED jvmtiEnv *env, jint *count, jthreadGroup **result) {
    ENTER_JVMTI();
    CHECK(count && result, NULL_POINTER);
    Handles groups = {0};
    VECTOR_PUSH(&groups, RESULT(thread_system_group(thread)));
    return give_handles(groups, count, result);
}

static jvmtiError get_info(UNUSED jvmtiEnv *env, jthreadGroup group, jvmtiThreadGroupInfo *result) {
    ENTER_JVMTI();
    CHECK(is_group(group), INVALID_THREAD_GROUP);
    CHECK(result, NULL_POINTER);
    *result = (jvmtiThreadGroupInfo){
        RESULT(field_get_ref(thread, group, "parent")), string_to_text(field_get_ref(thread, group, "name")),
        (jint)field_get_int(group, "maxPriority"), (jboolean)field_get_int(group, "daemon")};
    return JVMTI_ERROR_NONE;
}

// From JDK 19 on, a group holds some of its subgroups weakly. The fields are read without the group's lock, which a
// suspended thread may hold.
static void add_subgroups(Thread *thread, Handle group, const char *field, Handles *subgroups) {
    Handle array =
        class_find_field(handle_class(group), symbol_of(field), NULL) ? field_get_ref(thread, group, field) : NULL;
    for (int32_t i = 0; array && i < array_length(handle_get(array)); i++) {
        Handle element = array_get(thread, array, i);
        if (element && !is_group(element))
            element = call_virtual(thread, element, "get", "()Ljava/lang/Object;").handle;
        if (element) VECTOR_PUSH(subgroups, element);
    }
}

static jvmtiError get_children(UNUSED jvmtiEnv *env, jthreadGroup group, jint *thread_count, jthread **threads,
                               jint *group_count, jthreadGroup **groups) {
    ENTER_JVMTI();
    CHECK(is_group(group), INVALID_THREAD_GROUP);
    CHECK(thread_count && threads && group_count && groups, NULL_POINTER);
    Handle all = RESULT(threads_snapshot(thread));
    CHECK(all, OUT_OF_MEMORY);
    Handles members = {0}, subgroups = {0};
    for (int32_t i = 0; i < array_length(handle_get(all)); i++) {
        Handle member = array_get(thread, all, i), attributes = thread_attributes(thread, member);
        if (attributes && handle_equals(field_get_ref(thread, attributes, "group"), group))
            VECTOR_PUSH(&members, member);
    }
    add_subgroups(thread, group, "groups", &subgroups);
    add_subgroups(thread, group, "weaks", &subgroups);
    give_handles(members, thread_count, threads);
    return give_handles(subgroups, group_count, groups);
}

void jvmti_add_thread_groups(JvmtiFunctions *table) {
    table->GetTopThreadGroups = get_top_groups;
    table->GetThreadGroupInfo = get_info;
    table->GetThreadGroupChildren = get_children;
}
