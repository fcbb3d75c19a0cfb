#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <jni.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

static JavaVM *vm;
static pthread_t worker;
static sem_t attached, stopping;

static void *work(void *unused) {
    (void)unused;
    JNIEnv *env;
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    jclass class = (*env)->FindClass(env, "WorkerJoinedAtExit");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "greet", "()V"));
    sem_post(&attached);
    while (sem_wait(&stopping) != 0) continue;
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT void JNICALL Java_WorkerJoinedAtExit_startWorker(JNIEnv *env, jclass class) {
    (void)class;
    (*env)->GetJavaVM(env, &vm);
    sem_init(&attached, 0, 0);
    sem_init(&stopping, 0, 0);
    pthread_create(&worker, NULL, work, NULL);
    while (sem_wait(&attached) != 0) continue;
}

// The deadline turns a hang into a wrong line of output.
__attribute__((destructor)) static void stop_worker(void) {
    if (!vm) return;
    sem_post(&stopping);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 30;
    puts(pthread_timedjoin_np(worker, NULL, &deadline) == 0 ? "the worker is joined" : "the worker never ends");
}
