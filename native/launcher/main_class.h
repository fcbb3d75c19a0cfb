// Finding the program's main class, and calling its main method.
#pragma once

#include <jni.h>

// Loads the class that the command line names. If it cannot be run, the process ends with a message and status 1.
jclass main_class_load(JNIEnv *env);

// Returns when main does. Whatever main, its class's initializer or its constructor threw is left pending.
void main_class_run(JNIEnv *env, jclass main_class);
