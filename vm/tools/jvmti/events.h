// Telling agents what happens. The VM's own events (vm/events.h) become calls of their callbacks.
#pragma once

#include "gc/events.h"
#include "vm/tools/jvmti/environment.h"

// The events that any environment has enabled, for any thread.
extern EventSet events_wanted;

static inline bool is_wanted(int event) { return LOAD_RELAXED(&events_wanted) & event_bit(event); }

// Whether the environment is to be told now of an event on this thread.
bool environment_wants(Environment *environment, const Thread *thread, int event);

// One call of an agent's code. Like a native method it runs in native state, with a frame for its local references.
typedef struct {
    Thread *thread;
    Handle earlier_exception;
    LocalFrame locals;
} Callback;

void callback_begin(Callback *callback, Thread *thread);
void callback_end(Callback *callback);

// Calls one environment back. The arguments are evaluated in native state, so handles must have been made before.
#define CALL_BACK(environment, thread, function, ...)                          \
    do {                                                                       \
        Callback callback_;                                                    \
        callback_begin(&callback_, thread);                                    \
        (function)(&(environment)->interface, jni_env(thread), ##__VA_ARGS__); \
        callback_end(&callback_);                                              \
    } while (0)

#define POST_TO(environment, thread, event, Name, ...)                                                   \
    do {                                                                                                 \
        __typeof__((environment)->callbacks.named.Name) function_ = (environment)->callbacks.named.Name; \
        if (function_ && environment_wants(environment, thread, event))                                  \
            CALL_BACK(environment, thread, function_, ##__VA_ARGS__);                                    \
    } while (0)

// Calls back each environment that wants the event. The agents may run Java, and may suspend the thread.
#define POST(thread, event, Name, ...) \
    FOR_EACH_ENVIRONMENT(environment_) POST_TO(environment_, thread, event, Name, ##__VA_ARGS__)

// Starts listening to the VM, which is put off until an agent has a use for it.
void events_start(void);
void events_start_debugging(void);

void events_disable_all(Thread *thread, Environment *environment);

// Works out events_wanted anew. The caller holds jvmti_lock.
void events_recount(void);

EventListener events_hear_collector;
