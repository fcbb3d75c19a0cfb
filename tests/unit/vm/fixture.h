// Each test has a process of its own, in which it boots a VM. No tool is attached.
#pragma once

#include "vm/threads/handshake.h"

// It comes last, since it makes `fail` a macro.
#include <check.h>

// Returns the main thread, running.
Thread *boot_vm(void);

// Another Java thread, which runs a C function.
typedef struct Helper {
    void (*run)(struct Helper *helper);
    void *context;
    Thread *thread;
    bool should_end;
    pthread_t id;
} Helper;

// Returns once the helper is attached.
void helper_start(Helper *helper);

// Sets `should_end`, and waits until its OS thread has ended.
void helper_join(Helper *helper);

// A helper may run these until it should end.
void keep_polling(Helper *helper);
void stay_safe(Helper *helper);

// Waits, holding up no stop.
#define AWAIT(condition) \
    while (!(condition)) rest()
void rest(void);

TCase *event_tests(void);
TCase *handshake_tests(void);
