#include "vm/jdk/version.h"

const JdkTraits *jdk;

static const JdkTraits supported[] = {
    {
        .version = 17,
        .class_file_version = 61,
        .jni_version = 0x000A0000,
        .main_report = MAIN_ALWAYS_CLASSIC,
        .trace_from_throwable = true,
        .link_takes_pool_index = true,
        .lambda_names_are_counted = true,
        .records_use_objects = true,
    },
    {
        .version = 21,
        .class_file_version = 65,
        .jni_version = 0x00150000,
        .main_report = MAIN_IN_TYPE_BITS,
        .thread_has_holder = true,
        .sleep_takes_nanos = true,
        .walk_takes_continuation = true,
        .reflection_counts_arguments = true,
    },
    {
        .version = 25,
        .class_file_version = 69,
        .jni_version = 0x00180000,
        .main_report = MAIN_IN_TWO_FLAGS,
        .has_source_launcher = true,
        .monitors_unmount = true,
        .thread_has_holder = true,
        .sleep_takes_nanos = true,
        .find_native_takes_class = true,
        .walk_takes_continuation = true,
        .walk_counts_frames = true,
        .reflection_counts_arguments = true,
        .reflection_names_receiver = true,
    },
};

const JdkTraits *jdk_traits(int version) {
    for (size_t i = 0; i < COUNT_OF(supported); i++) {
        if (supported[i].version == version) return &supported[i];
    }
    return NULL;
}
