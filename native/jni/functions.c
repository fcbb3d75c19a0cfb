// Assembles the JNI function table from its families.
#include "native/jni/functions.h"

JniTable jni_table;

void jni_fill_table(void) {
    jni_add_arrays(&jni_table.named);
    jni_add_buffers(&jni_table.named);
    jni_add_calls(&jni_table.named);
    jni_add_classes(&jni_table.named);
    jni_add_critical(&jni_table.named);
    jni_add_exceptions(&jni_table.named);
    jni_add_fields(&jni_table.named);
    jni_add_invocation(&jni_table.named);
    jni_add_natives(&jni_table.named);
    jni_add_objects(&jni_table);
    jni_add_strings(&jni_table);
}
