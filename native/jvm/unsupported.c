// The JVM_* functions that gari does not support. The JDK's libraries do not load unless every name that they import
// exists, so each of these does, and throws an exception that names its feature.
#include "native/jni/locals.h"
#include "vm/objects/exceptions.h"

static void *refuse(const char *feature) {
    if (!current_thread) fail("%s is not supported by gari", feature);
    ENTER_JNI(jni_env(current_thread));
    return throw_unsupported(thread, feature);
}

// In C's calling convention a function may ignore its arguments, and a caller the result, so one signature serves all.
#define UNSUPPORTED(name, feature) \
    JNIEXPORT void *JVM_##name(void) { return refuse(feature); }

#define CLASS_DATA_SHARING "Class data sharing"
#define LIBVERIFY "The JDK's libverify"

UNSUPPORTED(StopThread, "Thread.stop")
UNSUPPORTED(SuspendThread, "Thread.suspend")

UNSUPPORTED(DefineArchivedModules, CLASS_DATA_SHARING)
UNSUPPORTED(DumpClassListToFile, CLASS_DATA_SHARING)
UNSUPPORTED(DumpDynamicArchive, CLASS_DATA_SHARING)
UNSUPPORTED(LogLambdaFormInvoker, CLASS_DATA_SHARING)
UNSUPPORTED(LookupLambdaProxyClassFromArchive, CLASS_DATA_SHARING)
UNSUPPORTED(RegisterLambdaProxyClassForArchiving, CLASS_DATA_SHARING)

UNSUPPORTED(FindClassFromClass, LIBVERIFY)
UNSUPPORTED(GetCPClassNameUTF, LIBVERIFY)
UNSUPPORTED(GetCPFieldClassNameUTF, LIBVERIFY)
UNSUPPORTED(GetCPFieldModifiers, LIBVERIFY)
UNSUPPORTED(GetCPFieldSignatureUTF, LIBVERIFY)
UNSUPPORTED(GetCPMethodClassNameUTF, LIBVERIFY)
UNSUPPORTED(GetCPMethodModifiers, LIBVERIFY)
UNSUPPORTED(GetCPMethodNameUTF, LIBVERIFY)
UNSUPPORTED(GetCPMethodSignatureUTF, LIBVERIFY)
UNSUPPORTED(GetClassCPEntriesCount, LIBVERIFY)
UNSUPPORTED(GetClassCPTypes, LIBVERIFY)
UNSUPPORTED(GetClassFieldsCount, LIBVERIFY)
UNSUPPORTED(GetClassMethodsCount, LIBVERIFY)
UNSUPPORTED(GetClassNameUTF, LIBVERIFY)
UNSUPPORTED(GetFieldIxModifiers, LIBVERIFY)
UNSUPPORTED(GetMethodIxArgsSize, LIBVERIFY)
UNSUPPORTED(GetMethodIxByteCode, LIBVERIFY)
UNSUPPORTED(GetMethodIxByteCodeLength, LIBVERIFY)
UNSUPPORTED(GetMethodIxExceptionIndexes, LIBVERIFY)
UNSUPPORTED(GetMethodIxExceptionTableEntry, LIBVERIFY)
UNSUPPORTED(GetMethodIxExceptionTableLength, LIBVERIFY)
UNSUPPORTED(GetMethodIxExceptionsCount, LIBVERIFY)
UNSUPPORTED(GetMethodIxLocalsCount, LIBVERIFY)
UNSUPPORTED(GetMethodIxMaxStack, LIBVERIFY)
UNSUPPORTED(GetMethodIxModifiers, LIBVERIFY)
UNSUPPORTED(GetMethodIxNameUTF, LIBVERIFY)
UNSUPPORTED(GetMethodIxSignatureUTF, LIBVERIFY)
UNSUPPORTED(IsConstructorIx, LIBVERIFY)
UNSUPPORTED(IsSameClassPackage, LIBVERIFY)
UNSUPPORTED(IsVMGeneratedMethodIx, LIBVERIFY)
UNSUPPORTED(ReleaseUTF, LIBVERIFY)
