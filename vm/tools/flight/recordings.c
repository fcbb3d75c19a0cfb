// The recordings that run, their commands, and the thread that samples for them and ends them in time.
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/log.h"
#include "support/memory_stream.h"
#include "support/output_file.h"
#include "vm/options/command_line.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/commands/command.h"
#include "vm/tools/flight/chunk.h"
#include "vm/tools/flight/flight.h"

#define DEFAULT_MOST_SIZE (32 * MB)

// The more detailed comes later. The figures are those of HotSpot's two files of settings.
static const FlightSettings known_settings[] = {{"default", 20 * NANOS_PER_MILLI, 20 * NANOS_PER_MILLI, 150},
                                                {"profile", 10 * NANOS_PER_MILLI, 10 * NANOS_PER_MILLI, 300}};

const FlightSettings *flight_settings;

typedef struct Recording {
    unsigned id;
    char *name, *path; // The second is NULL if nothing is to be written when it ends.
    const FlightSettings *settings;
    int64_t end; // On the monotonic clock.
    ChunkList data;
    struct Recording *next;
} Recording;

// The lock is taken with safepoint_lock, and is held while a file is written.
static struct {
    pthread_mutex_t lock;
    Recording *running; // The oldest first.
    unsigned last_id;
    bool has_thread;
    Parker started;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void choose_settings(void) {
    const FlightSettings *chosen = NULL;
    for (const Recording *recording = all.running; recording; recording = recording->next)
        if (!chosen || recording->settings > chosen) chosen = recording->settings;
    STORE_RELEASE(&flight_settings, chosen);
}

// ---- Files. ----

// Without a name, or with that of a folder, the file gets a name of its own. To be freed.
static char *choose_path(const char *given, unsigned id) {
    AUTO_FREE char *path = output_file_name(given ? given : ".");
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) return text_format("%s", path);
    AUTO_FREE char *pattern = text_format("gari-pid-%%p-id-%u-%%t.jfr", id), *name = output_file_name(pattern);
    return text_format("%s/%s", path, name);
}

static void describe_vm(void) {
    AUTO_FREE char *arguments = options_joined_arguments();
    if (!event_begin(FLIGHT_VM_INFORMATION, clock_monotonic())) return;
    event_text(options_property("java.vm.name"));
    event_text(options_property("java.vm.version"));
    event_text(arguments);
    event_text(NULL);
    event_text(options_property("sun.java.command"));
    event_number((clock_wall() - log_uptime()) / NANOS_PER_MILLI);
    event_number(getpid());
    event_end();
}

static const char *write_chunks(const ChunkList *data, const char *path) {
    int descriptor;
    const char *problem = output_file_open_private(path, O_TRUNC, &descriptor);
    if (problem) return problem;
    FILE *file = fdopen(descriptor, "w");
    if (!file) fail("out of native memory: cannot write %s", path);
    int error = 0;
    for (size_t i = 0; i < data->chunks.count && !error; i++) {
        const Buffer *bytes = &data->chunks.items[i]->bytes;
        if (fwrite(bytes->items, 1, bytes->count, file) != bytes->count) error = errno;
    }
    if (fclose(file) != 0 && !error) error = errno;
    return error ? strerrordesc_np(error) : NULL;
}

// Returns NULL, or why it failed. The disk may be slow, so the thread is safe meanwhile.
static const char *dump(Thread *thread, const Recording *recording, const char *path, size_t *size) {
    describe_vm();
    safepoint_enter(thread);
    ChunkList data = chunks_copy(&recording->data);
    const char *problem = write_chunks(&data, path);
    *size = data.size;
    chunks_release(&data);
    safepoint_leave(thread);
    return problem;
}

static void discard(Recording *recording) {
    Recording **link = &all.running;
    while (*link != recording) link = &(*link)->next;
    *link = recording->next;
    choose_settings();
    chunks_unsubscribe(&recording->data);
    chunks_release(&recording->data);
    free(recording->name);
    free(recording->path);
    free(recording);
}

// One that cannot be written goes on, so that JFR.stop can still put it elsewhere.
static void finish_due(Thread *thread, int64_t now) {
    safepoint_lock(thread, &all.lock);
    for (Recording *recording = all.running, *next; recording; recording = next) {
        next = recording->next;
        if (recording->end > now) continue;
        const char *problem = recording->path ? dump(thread, recording, recording->path, &(size_t){0}) : NULL;
        if (problem)
            log_print(LOG_WARNING, LOG_LOGGING, "Cannot write the flight recording %s: %s", recording->path, problem);
        if (problem && now != NO_DEADLINE)
            recording->end = NO_DEADLINE;
        else
            discard(recording);
    }
    pthread_mutex_unlock(&all.lock);
}

static void *run_recorder(void *record) {
    Thread *thread = record;
    thread_become_current(thread);
    for (int64_t due = 0;;) {
        const FlightSettings *settings = flight_is_on();
        if (settings) due = MAX(due + settings->sample_period, clock_monotonic() + settings->sample_period / 2);
        safepoint_enter(thread);
        bool is_woken = parker_park(&all.started, settings ? due : NO_DEADLINE);
        safepoint_leave(thread);
        if (settings && !is_woken) sampler_sample(thread, settings);
        finish_due(thread, clock_monotonic());
    }
    return NULL;
}

// ---- The commands. ----

static Recording *find(const char *name) {
    for (Recording *recording = all.running; recording; recording = recording->next) {
        AUTO_FREE char *number = text_format("%u", recording->id);
        if (text_equals(recording->name, name) || text_equals(number, name)) return recording;
    }
    return NULL;
}

// With no name it is the oldest, which has all that the others have.
static Recording *require(Invocation *invocation) {
    const char *name = command_text(invocation, "name");
    Recording *recording = name ? find(name) : all.running;
    if (!recording && name) command_fail(invocation, "Could not find %s. JFR.check lists the recordings.", name);
    if (!recording && !name) command_fail(invocation, "No recording is running. JFR.start starts one.");
    return recording;
}

static const FlightSettings *read_settings(Invocation *invocation) {
    const char *name = command_text(invocation, "settings");
    for (size_t i = 0; i < COUNT_OF(known_settings); i++) {
        AUTO_FREE char *file_name = text_format("%s.jfc", known_settings[i].name);
        if (!name || strcasecmp(name, known_settings[i].name) == 0 || strcasecmp(name, file_name) == 0)
            return &known_settings[i];
    }
    command_fail(invocation,
                 "gari does not support a file of settings: give settings=default or settings=profile, not '%s'.",
                 name);
    return NULL;
}

static bool start_thread(Invocation *invocation) {
    static bool is_prepared;
    if (!is_prepared) {
        parker_initialize(&all.started);
        listeners_start();
        sampler_start();
        is_prepared = true;
    }
    safepoint_enter(invocation->thread);
    if (!all.has_thread) all.has_thread = thread_start_service("Flight Recorder", run_recorder);
    safepoint_leave(invocation->thread);
    if (!all.has_thread) command_fail(invocation, "The recorder's thread cannot be started.");
    return all.has_thread;
}

// A file that cannot be written is found out now, and not when the recording is over. One that exists stays until then.
static bool check_path(Invocation *invocation, const char *path) {
    bool exists = lstat(path, &(struct stat){0}) == 0;
    int descriptor;
    const char *problem = output_file_open_private(path, O_NONBLOCK, &descriptor);
    if (problem) command_fail(invocation, "Cannot write the flight recording %s: %s", path, problem);
    if (!problem) close(descriptor);
    if (!problem && !exists) unlink(path);
    return !problem;
}

static void start(Invocation *invocation) {
    const char *name = command_text(invocation, "name"), *file = command_text(invocation, "filename");
    int64_t duration = (int64_t)command_number(invocation, "duration");
    size_t most_size = command_number(invocation, "maxsize");
    const FlightSettings *settings = read_settings(invocation);
    if (name && find(name)) return command_fail(invocation, "A recording with the name %s is running already.", name);
    bool is_written = file || duration || command_number(invocation, "dumponexit");
    AUTO_FREE char *path = is_written ? choose_path(file, all.last_id + 1) : NULL;
    if (!settings || (path && !check_path(invocation, path)) || !start_thread(invocation)) return;

    Recording *recording = allocate_zeroed(1, sizeof *recording), **link = &all.running;
    unsigned id = ++all.last_id;
    *recording = (Recording){id,
                             name ? text_format("%s", name) : text_format("%u", id),
                             path ? text_format("%s", path) : NULL,
                             settings,
                             .end = duration ? clock_monotonic() + duration : NO_DEADLINE,
                             .data = {.most_size = most_size ? most_size : DEFAULT_MOST_SIZE,
                                      .most_age = (int64_t)command_number(invocation, "maxage")}};
    while (*link) link = &(*link)->next;
    *link = recording;
    chunks_subscribe(&recording->data);
    choose_settings();
    parker_unpark(&all.started);
    fprintf(invocation->out, "Started recording %u. ", id);
    if (path)
        fprintf(invocation->out, "The result will be written to:\n\n%s\n", path);
    else
        fprintf(invocation->out, "Use jcmd %d JFR.dump name=%s filename=FILEPATH to copy it to a file.\n", getpid(),
                recording->name);
}

static bool write_for(Invocation *invocation, const Recording *recording, const char *verb) {
    const char *file = command_text(invocation, "filename");
    AUTO_FREE char *path =
        file || !recording->path ? choose_path(file, recording->id) : text_format("%s", recording->path);
    size_t size;
    const char *problem = dump(invocation->thread, recording, path, &size);
    if (problem)
        command_fail(invocation, "Cannot write the flight recording %s: %s", path, problem);
    else
        fprintf(invocation->out, "%s recording \"%s\", %zu kB written to:\n\n%s\n", verb, recording->name,
                (size + KB - 1) / KB, path);
    return !problem;
}

static void dump_now(Invocation *invocation) {
    const Recording *recording = require(invocation);
    if (recording) write_for(invocation, recording, "Dumped");
}

// One that cannot be written goes on, so that nothing is lost.
static void stop(Invocation *invocation) {
    Recording *recording = require(invocation);
    if (!recording) return;
    if (!recording->path && !command_text(invocation, "filename"))
        fprintf(invocation->out, "Stopped recording \"%s\".\n", recording->name);
    else if (!write_for(invocation, recording, "Stopped"))
        return;
    discard(recording);
}

static void check(Invocation *invocation) {
    if (!all.running) fputs("No available recordings.\n", invocation->out);
    for (const Recording *recording = all.running; recording; recording = recording->next)
        fprintf(invocation->out, "Recording %u: name=%s maxsize=%.1fMB (running)\n", recording->id, recording->name,
                (double)recording->data.most_size / MB);
}

#define LOCKED(run)                                    \
    static void run##_locked(Invocation *invocation) { \
        safepoint_lock(invocation->thread, &all.lock); \
        run(invocation);                               \
        pthread_mutex_unlock(&all.lock);               \
    }
LOCKED(start)
LOCKED(dump_now)
LOCKED(stop)
LOCKED(check)

#define FILE_NAME \
    { "filename", "The file, or its folder; %p is the process id and %t the time", TYPE_STRING }

const Command flight_commands[] = {
    {"JFR.start", "Start a flight recording.", "Low", start_locked, .is_local = true,
     .parameters = {{"name", "What to call it", TYPE_STRING},
                    {"settings", "default, or profile for twice as many samples", TYPE_STRING},
                    {"duration", "Stop after this time, and write the file", TYPE_TIME},
                    FILE_NAME,
                    {"maxsize", "Keep only the latest so many bytes; 32m by default", TYPE_SIZE},
                    {"maxage", "Keep only about the latest so much time", TYPE_TIME},
                    {"dumponexit", "Write a file at exit, even if none is named", TYPE_BOOLEAN},
                    {"disk", "Has no effect: a recording stays in memory until it is written", TYPE_BOOLEAN}}},
    {"JFR.dump", "Write what a recording has so far to a file.", "Low", dump_now_locked, .is_local = true,
     .parameters = {{"name", "Its name or number; the oldest by default", TYPE_STRING}, FILE_NAME}},
    {"JFR.stop", "Stop a recording, and write it if it has a file.", "Low", stop_locked, .is_local = true,
     .parameters = {{"name", "Its name or number", TYPE_STRING, .is_mandatory = true}, FILE_NAME}},
    {"JFR.check", "List the recordings that are running.", "Low", .run = check_locked},
    {0},
};

// ---- The command line. ----

static void start_from_options(const VmEvent *event) {
    Thread *thread = event->thread;
    safepoint_leave(thread);
    for (size_t i = 0; i < options.tools.flight_recordings.count; i++) {
        AUTO_FREE char *line = text_format("JFR.start %s", options.tools.flight_recordings.items[i]), *answer = NULL;
        FILE *out = memory_stream_open(&answer);
        bool has_started = command_run_line(thread, out, line, ',');
        fclose(out);
        if (!has_started) fail("-XX:StartFlightRecording: %.*s", (int)strcspn(answer, "\n"), answer);
    }
    safepoint_enter(thread);
}

static void finish_all(const VmEvent *event) { finish_due(event->thread, NO_DEADLINE); }

void flight_attach(void) {
    listeners_attach();
    vm_listen(VM_READY, start_from_options);
    vm_listen(VM_ENDING, finish_all);
}
