// The mock host's side of gc/host.h, and its classes.
#include "tests/unit/gc/mock_host.h"

#include <regex.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

Object *roots[MOCK_ROOT_COUNT];
Root global_root, weak_roots[MOCK_ROOT_COUNT], pending_references;
__thread Mutator mutator;
GcOptions mock_options;
_Atomic unsigned pauses, young_pauses, mixed_pauses, full_pauses, promotion_failures;
int64_t soft_clock;

// ---- Threads ----

static pthread_mutex_t world_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t world_changed = PTHREAD_COND_INITIALIZER;
static VECTOR(Mutator *) mutators;
static int running;
static bool stopped;

static void run_deferred_visit(void);

static void leave_heap(void) {
    pthread_mutex_lock(&world_lock);
    running--;
    pthread_cond_broadcast(&world_changed);
    pthread_mutex_unlock(&world_lock);
}

static void enter_heap(void) {
    pthread_mutex_lock(&world_lock);
    while (stopped) pthread_cond_wait(&world_changed, &world_lock);
    running++;
    pthread_mutex_unlock(&world_lock);
    run_deferred_visit();
}

void mock_poll(void) {
    if (!LOAD_RELAXED(&stopped)) return;
    leave_heap();
    enter_heap();
}

void mock_attach(void) {
    enter_heap();
    pthread_mutex_lock(&world_lock);
    VECTOR_PUSH(&mutators, &mutator);
    pthread_mutex_unlock(&world_lock);
}

void mock_detach(void) {
    gc_detach(&mutator);
    pthread_mutex_lock(&world_lock);
    for (size_t i = 0; i < mutators.count; i++)
        if (mutators.items[i] == &mutator) mutators.items[i] = mutators.items[--mutators.count];
    pthread_mutex_unlock(&world_lock);
    leave_heap();
}

void host_enter_safe(Mutator *self) {
    if (self) leave_heap();
}

void host_leave_safe(Mutator *self) {
    if (self) enter_heap();
}

const char *host_thread_name(void) { return "mock"; }

void host_stop_world(Mutator *self, UNUSED const char *reason) {
    pthread_mutex_lock(&world_lock);
    STORE_RELAXED(&stopped, true);
    while (running > (self ? 1 : 0)) pthread_cond_wait(&world_changed, &world_lock);
    pthread_mutex_unlock(&world_lock);
}

void host_resume_world(void) {
    pthread_mutex_lock(&world_lock);
    STORE_RELAXED(&stopped, false);
    pthread_cond_broadcast(&world_changed);
    pthread_mutex_unlock(&world_lock);
}

void host_visit_mutators(void (*visit)(Mutator *mutator, void *context), void *context) {
    for (size_t i = 0; i < mutators.count; i++) visit(mutators.items[i], context);
}

// ---- Roots and references ----

Root plugin_mirror;

static void visit_root(Root *root, RootKind kind, RootVisitor *visit, void *context) {
    if (LOAD_RELAXED(&root->encoded)) visit(&root->encoded, kind, context);
}

static void visit_stacks(RootVisitor *visit, void *context) {
    for (size_t i = 0; i < MOCK_ROOT_COUNT; i++)
        if (roots[i]) visit(&roots[i], ROOT_FRAME, context);
    for (size_t i = 0; i < mutators.count; i++)
        for (size_t j = 0; j < mutators.items[i]->pins.count; j++)
            visit(&mutators.items[i]->pins.items[j], ROOT_THREAD, context);
}

static RootVisitor *deferred_visitor;

// All threads share `roots`, so they answer a round together, in a stop. That is one of the orders that it allows.
// tests/models has the others.
static const Round *open_round;
static Mutator owner_of_roots;

void host_post_round(const Round *round) {
    host_stop_world(NULL, "Round");
    for (size_t i = 0; round->arrive && i < mutators.count; i++) round->arrive(mutators.items[i]);
    open_round = round;
    pauses++;
}

void host_await_arrivals(void) {}
int64_t host_take_longest_answer(void) { return 0; }

void host_visit_thread_roots(Mutator *each, RootVisitor *visit) {
    if (each == &owner_of_roots) visit_stacks(visit, NULL);
}

static void finish_round(const Round *round) {
    for (size_t i = 0; round->answer && i < mutators.count; i++) round->answer(mutators.items[i], false);
    if (round->answer) round->answer(&owner_of_roots, false);
    open_round = NULL;
    host_resume_world();
}

void host_defer_thread_roots(RootVisitor *visit) { deferred_visitor = visit; }

static void run_deferred_visit(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (deferred_visitor) visit_stacks(deferred_visitor, NULL);
    deferred_visitor = NULL;
    pthread_mutex_unlock(&lock);
}

void host_finish_thread_roots(void) { open_round ? finish_round(open_round) : run_deferred_visit(); }

void host_visit_global_roots(RootVisitor *visit, void *context) {
    visit_root(&global_root, ROOT_GLOBAL, visit, context);
    visit_root(&pending_references, ROOT_VM, visit, context);
}

void host_visit_unloadable_roots(RootVisitor *visit, void *context) {
    visit_root(&plugin_mirror, ROOT_CLASS, visit, context);
}

// Every root counts as recent.
void host_share_roots(RootScan *scan, RootVisitor *visit, void *context) {
    Parts parts = {.scan = scan};
    if (scan->set == ROOTS_WEAK || scan->set == ROOTS_RECENT_WEAK) {
        for (size_t i = 0; i < MOCK_ROOT_COUNT; i++)
            if (parts_next_is_mine(&parts)) visit_root(&weak_roots[i], ROOT_WEAK, visit, context);
        return;
    }
    if (parts_next_is_mine(&parts)) visit_stacks(visit, context);
    if (parts_next_is_mine(&parts)) host_visit_global_roots(visit, context);
    if (scan->set != ROOTS_STRONG && parts_next_is_mine(&parts)) host_visit_unloadable_roots(visit, context);
}

void host_unload_classes(LivenessTest *is_live, void *context) {
    Object *mirror = root_load(&plugin_mirror);
    if (mirror && !is_live(mirror, context)) plugin_mirror.encoded = NULL;
}

ReferenceLayout host_reference_layout(void) {
    return (ReferenceLayout){REFERENCE_REFERENT, REFERENCE_NEXT, REFERENCE_DISCOVERED, REFERENCE_TIMESTAMP};
}

void host_set_soft_reference_clock(int64_t milliseconds) { soft_clock = milliseconds; }

void host_add_pending_references(Object *head, Object *tail) {
    set_field(tail, REFERENCE_DISCOVERED, first_pending());
    root_store(&pending_references, head);
}

// ---- Classes and objects ----

typedef struct {
    Shape shape;
    const char *name;
} MockClass;

static Shape *node_shape, *bytes_shape, *array_shape, *mirror_shape, *reference_shapes[STRENGTH_PHANTOM + 1];

const char *host_shape_name(const Shape *shape) { return ((const MockClass *)shape)->name; }
bool host_shape_is_programs(UNUSED const Shape *shape) { return true; }
char *host_slot_name(Object *holder, const HeapSlot *slot) {
    return text_format("the field at offset %td", (const char *)slot - (char *)holder);
}
const char *host_version(void) { return "mock"; }
HeapUsage host_metadata_usage(void) { return (HeapUsage){.used = 3 * KB, .committed = 4 * KB}; }
HeapUsage host_code_usage(void) { return (HeapUsage){0}; }

static Shape *define(const char *name, Shape shape) {
    MockClass *class = (MockClass *)shape_allocate();
    *class = (MockClass){shape, name};
    return &class->shape;
}

static void define_classes(void) {
    static const uint32_t node_fields[] = {NODE_LEFT, NODE_RIGHT}, mirror_fields[] = {MIRROR_FIELD};
    static const uint32_t reference_fields[] = {REFERENCE_NEXT, REFERENCE_DISCOVERED};
    node_shape = define("Node", (Shape){SHAPE_INSTANCE, 0, 0, NODE_SIZE, 2, node_fields, NULL});
    mirror_shape = define("Mirror", (Shape){SHAPE_EXTENDED, 0, 0, MIRROR_TAIL, 1, mirror_fields, NULL});
    bytes_shape = define("byte[]", (Shape){.kind = SHAPE_PRIMITIVE_ARRAY});
    array_shape = define("Object[]", (Shape){.kind = SHAPE_REFERENCE_ARRAY, .element_shift = slot_size() == 4 ? 2 : 3});
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++)
        reference_shapes[strength] = define(
            "Reference", (Shape){SHAPE_REFERENCE, 0, strength, REFERENCE_TIMESTAMP + 8, 2, reference_fields, NULL});
}

static Object *new_object(const Shape *shape, size_t size) {
    mock_poll();
    Object *object = gc_allocate(&mutator, size);
    if (!object) return NULL;
    for (size_t offset = 0; offset < size; offset += offset < KB ? 8 : 504) REQUIRE(*long_field(object, offset) == 0);
    object->header = shape_header(shape);
    return object;
}

static Object *new_array_of(const Shape *shape, int32_t length) {
    Object *array = new_object(shape, array_size(shape, length));
    if (array) ((ArrayHeader *)array)->length = length;
    return array;
}

Object *new_bytes(int32_t length) { return new_array_of(bytes_shape, length); }
Object *new_array(int32_t length) { return new_array_of(array_shape, length); }

Object *new_node(int64_t id) {
    Object *node = new_object(node_shape, NODE_SIZE);
    if (node) *long_field(node, NODE_ID) = id;
    return node;
}

Object *new_instance(const Shape *shape) { return new_object(shape, shape->instance_size); }

Object *new_plugin(void) {
    root_store(&plugin_mirror, new_mirror(1));
    const Shape *shape = define("Plugin", (Shape){.instance_size = OBJECT_HEADER_SIZE, .keeper = &plugin_mirror});
    return new_instance(shape);
}

// The tail ends with one word that is no reference.
Object *new_mirror(uint32_t tail_references) {
    uint32_t size = align_up(MIRROR_TAIL + tail_references * slot_size(), OBJECT_ALIGNMENT) + 8;
    Object *mirror = new_object(mirror_shape, size);
    if (mirror) *(ExtendedHeader *)mirror = (ExtendedHeader){*mirror, size, tail_references};
    return mirror;
}

Object *new_reference(ReferenceStrength strength, Object **referent_root) {
    Object *reference = new_object(reference_shapes[strength], reference_shapes[strength]->instance_size);
    if (!reference) return NULL;
    set_field(reference, REFERENCE_REFERENT, *referent_root);
    *long_field(reference, REFERENCE_TIMESTAMP) = soft_clock;
    return reference;
}

bool push_node(Object **root, int64_t id) {
    Object *node = new_node(id);
    if (!node) return false;
    set_field(node, NODE_LEFT, *root);
    *root = node;
    return true;
}

void check_list(Object *list, int64_t count) {
    for (; list; list = get_field(list, NODE_LEFT)) REQUIRE(node_id(list) == --count);
    ck_assert_int_eq(count, 0);
}

// ---- Starting ----

// The driver's collections count as pauses do.
static void count_collection(const Event *event) {
    if (text_equals(event->name, "Minor Collection"))
        young_pauses++;
    else if (event->cause == GC_CAUSE_STRESS || event->cause == GC_CAUSE_SYSTEM_GC)
        full_pauses++;
}

static void count_event(const Event *event) {
    if (event->kind == EVENT_PROMOTION_FAILED) promotion_failures++;
    pauses += event->kind == EVENT_BRIEF_PAUSE_END;
    if (event->kind == EVENT_COLLECTION_END) count_collection(event);
    if (event->kind != EVENT_PAUSE_END) return;
    pauses++;
    promotion_failures += event->note != NULL;
    young_pauses += text_starts_with(event->name, "Pause Young") ||
                    (text_starts_with(event->name, "Pause Count") && event->cause != GC_CAUSE_NONE);
    mixed_pauses += text_equals(event->name, "Pause Young (Mixed)");
    full_pauses += text_equals(event->name, "Pause Full");
}

void mock_start(GcOptions options) {
    gc_initialize(&options);
    mock_options = options;
    events_listen(count_event);
    define_classes();
    mock_attach();
}

void check_process(void (*body)(int argument), int argument, int status, const char *pattern) {
    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(fileno(file), STDOUT_FILENO);
        dup2(fileno(file), STDERR_FILENO);
        body(argument);
        fflush(NULL);
        _exit(0);
    }
    int ending = 0;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    static char output[16 * KB];
    ck_assert_int_ge(pread(fileno(file), memset(output, 0, sizeof output), sizeof output - 1, 0), 0);
    fclose(file);

    regex_t expression;
    ck_assert_int_eq(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
    ck_assert_msg(regexec(&expression, output, 0, NULL, 0) == 0, "No match for %s in:\n%.2500s", pattern, output);
    regfree(&expression);
    ck_assert_int_eq(WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending), status);
}
