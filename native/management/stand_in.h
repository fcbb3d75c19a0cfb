// Native methods that are written in Java. The JDK's beans check arguments and build notifications, and leave the rest
// to native methods that call HotSpot. A stand-in of jdk-stubs/ has a static method in place of each of those, with the
// same name, and with the receiver as its first parameter.
#pragma once

#include "native/jni/jni_env.h"

// Runs the stand-in's method in place of the native method that is running. In C's calling convention a function may
// ignore its arguments, and integers and handles are returned alike, so this serves any method that returns no float.
jlong stand_in_call(JNIEnv *env, const char *stand_in);
