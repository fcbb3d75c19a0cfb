// Handles: how C code keeps a reference across a collection.
//
// A collector cannot find, let alone correct, a pointer in a C variable. So C code puts the reference in a place that
// the collector does know, and keeps a pointer to that place, which is a handle. After each safepoint it asks for the
// object's address again:
//
//     Handle list = handle_new(thread, object);
//     Handle text = string_new(thread, "x"); // May collect: `object` is now stale.
//     object = handle_get(list);
//
// A *local* handle points into the thread's stack of handles, and lasts until its scope ends. A *global* one lasts
// until it is deleted, and has a tag in its low bits. JNI's references are these very handles. Nothing here reaches a
// safepoint.
#pragma once

#include "gc/access.h"
#include "gc/host.h"
#include "vm/threads/thread.h"

typedef enum { HANDLE_LOCAL, HANDLE_GLOBAL, HANDLE_WEAK, HANDLE_BORROWED } HandleKind;

static inline HandleKind handle_kind(Handle handle) { return (uintptr_t)handle & 3; }
static inline Root *handle_root(Handle global) {
    assert(handle_kind(global) != HANDLE_LOCAL);
    return (Root *)((uintptr_t)global & ~(uintptr_t)3);
}

static inline Object *handle_get(Handle handle) {
    assert(!current_thread->safe);
    if (!handle) return NULL;
    if (LIKELY(handle_kind(handle) == HANDLE_LOCAL)) return *(Object **)handle;
    return handle_kind(handle) == HANDLE_WEAK ? root_load_weak(handle_root(handle)) : root_load(handle_root(handle));
}

static inline Handle handle_new(Thread *thread, Object *object) {
    assert(!thread->safe);
    if (!object) return NULL;
    if (UNLIKELY(thread->handles_top == thread->handles_end)) thread_grow_handles(thread);
    *thread->handles_top = object;
    return (Handle)thread->handles_top++;
}

// A handle that points to somebody else's root, and lasts as long as that. To JNI it is a local reference.
static inline Handle handle_borrow(Root *root) { return (Handle)((uintptr_t)root | HANDLE_BORROWED); }

static inline bool handle_equals(Handle a, Handle b) { return handle_get(a) == handle_get(b); }

typedef struct {
    Thread *thread;
    Object **top;
} HandleScope;

static inline void handle_scope_close(HandleScope *scope) {
    assert(scope->top >= scope->thread->handles);
    scope->thread->handles_top = scope->top;
}

// Releases the local handles made from here to the end of the block. Functions leave their handles, the result among
// them, to the scope of their caller; so a loop that may run long needs a scope in its body.
#define HANDLE_SCOPE(thread) \
    HandleScope handle_scope __attribute__((cleanup(handle_scope_close))) = {thread, (thread)->handles_top}

// `kind` is HANDLE_GLOBAL or HANDLE_WEAK. Null gives NULL, which may be deleted.
Handle global_new(Object *object, HandleKind kind);
void global_set(Handle global, Object *object);
void global_delete(Handle global);

// Each block of handles is a part.
void globals_visit(HandleKind kind, Parts *parts, RootVisitor *visit, void *context);
