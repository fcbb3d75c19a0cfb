// The list is made in the pause that starts a collection. ZGC and Shenandoah read a stack only after that pause, but
// before its thread runs again, so they find just what is listed here.
#include "vm/tools/traces/root_log.h"

#include "support/log.h"
#include "support/printable.h"
#include "vm/classes/construction.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/stack/frames.h"
#include "vm/tools/traces/values.h"

#define TAGS (LOG_GC | LOG_ROOTS)

typedef enum { IN_FRAME, IN_STATIC, IN_THREAD, IN_JNI, IN_OTHER, GROUP_COUNT } Group;

typedef struct {
    unsigned id;
    bool lists_jdk;
    size_t of_jdk[GROUP_COUNT];
} Listing;

static bool runs_program(const Thread *thread) {
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        if (class_is_programs(frame->method->owner)) return true;
    }
    return !thread->daemon;
}

// Counts a root, and says whether it gets a line. One of the JDK's does if it holds an object of the program's.
static bool admit(Listing *listing, Group group, bool is_own, const Object *object) {
    is_own |= class_is_programs(object_class(object));
    listing->of_jdk[group] += !is_own;
    return is_own || listing->lists_jdk;
}

static void finish_line(const Listing *listing, TextStream *text, Object *object, const Thread *thread) {
    fputs(" = ", text->stream);
    print_object(text->stream, object);
    if (thread) {
        fputs(" in thread ", text->stream);
        print_thread_name(text->stream, thread);
    }
    AUTO_FREE char *line = text_stream_finish(text);
    log_print(LOG_DEBUG, TAGS, "GC(%u)   %s", listing->id, line);
}

static void list_frame_root(Listing *listing, const SnapshotRoot *root, const Thread *thread) {
    const Class *owner = root->method->owner;
    if (!admit(listing, IN_FRAME, class_is_programs(owner), root->object)) return;
    TextStream text;
    fprintf(text_stream_open(&text), "frame %s.%s: %s", class_java_name(owner), root->method->name, root->variable);
    finish_line(listing, &text, root->object, thread);
}

static void list_plain_root(Listing *listing, Group group, bool is_own, const char *name, Object *object,
                            const Thread *thread) {
    if (!admit(listing, group, is_own, object)) return;
    TextStream text;
    fputs(name, text_stream_open(&text));
    finish_line(listing, &text, object, thread);
}

static void list_root(Listing *listing, const SnapshotRoot *root, const Thread *thread) {
    Object *object = root->object;
    if (root->method) return list_frame_root(listing, root, thread);
    if (thread && root->kind == HPROF_ROOT_THREAD) {
        if (!admit(listing, IN_THREAD, runs_program(thread), object)) return;
        TextStream text;
        fputs("thread ", text_stream_open(&text));
        print_thread_name(text.stream, thread);
        return finish_line(listing, &text, object, NULL);
    }
    const Method *top = thread ? frames_of(thread).method : NULL;
    bool in_own_native = top && !top->bytecode && class_is_programs(top->owner);
    switch (root->kind) {
    case HPROF_ROOT_JNI_LOCAL: return list_plain_root(listing, IN_JNI, in_own_native, "JNI local", object, thread);
    case HPROF_ROOT_JNI_GLOBAL: return list_plain_root(listing, IN_JNI, false, "JNI global", object, NULL);
    case HPROF_ROOT_MONITOR: return list_plain_root(listing, IN_OTHER, false, "locked", object, NULL);
    case HPROF_ROOT_STICKY_CLASS: return; // Its static fields stand for it.
    default: return list_plain_root(listing, IN_OTHER, false, "held by the VM", object, NULL);
    }
}

static void list_statics(Listing *listing, Class *class) {
    Object *mirror = class_mirror(class);
    for (const Field *field = class->fields; mirror && field != class->fields + class->field_count; field++) {
        Object *object = field->flags & ACC_STATIC && field->type == 'L' ? snapshot_load(mirror, field) : NULL;
        if (!object || !admit(listing, IN_STATIC, class_is_programs(class), object)) continue;
        TextStream text;
        fprintf(text_stream_open(&text), "static %s.%s", class_java_name(class), field_name(field));
        finish_line(listing, &text, object, NULL);
    }
}

void root_log(const Event *event) {
    if (event->kind != EVENT_ROOTS || !log_enabled(LOG_DEBUG, TAGS)) return;
    SYMBOL_SCOPE();
    Listing listing = {.id = event->id, .lists_jdk = log_enabled(LOG_TRACE, TAGS)};
    log_print(LOG_DEBUG, TAGS, "GC(%u) Roots at %s", event->id, event->name);

    Snapshot snapshot = {.passes_frozen = true};
    snapshot_take_roots(&snapshot);
    for (const SnapshotRoot *root = snapshot.roots.items; root != snapshot.roots.items + snapshot.roots.count; root++)
        list_root(&listing, root, root->thread ? snapshot.threads.items[root->thread - 1].record : NULL);
    snapshot_release(&snapshot);

    pthread_mutex_lock(&classes_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next)
        for (Class *class = loader->defined; class; class = class->next) list_statics(&listing, class);
    pthread_mutex_unlock(&classes_lock);

    const size_t *counts = listing.of_jdk;
    log_print(LOG_DEBUG, TAGS,
              "GC(%u)   the JDK's own: %zu in frames, %zu static fields, %zu threads, %zu JNI references, %zu others",
              event->id, counts[IN_FRAME], counts[IN_STATIC], counts[IN_THREAD], counts[IN_JNI], counts[IN_OTHER]);
}
