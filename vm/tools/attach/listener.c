#include "vm/tools/attach/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/log.h"
#include "support/memory_stream.h"
#include "vm/events.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/attach/operations.h"
#include "vm/tools/counters/counters_file.h"

enum { LONGEST_REQUEST = 64 * KB, REQUEST_SECONDS = 5, ANSWER_SECONDS = 300, ASKING_SECONDS = 60, BACKLOG = 8 };
enum { STATUS_FAILED = 1, STATUS_BAD_VERSION = 101 };

static struct {
    pthread_mutex_t lock;
    char *path;     // Of the socket.
    int descriptor; // -1 while no thread listens.
    bool has_exited;
} listener = {PTHREAD_MUTEX_INITIALIZER, .descriptor = -1};

static bool is_trusted(uid_t user) { return user == geteuid() || user == 0; }

// ---- One connection. ----

// Fills `words` with the version, the operation and its arguments. Returns NULL, or what is wrong.
static const char *read_request(int client, char *buffer, const char **words) {
    size_t length = 0, scanned = 0;
    for (size_t count = 0; count < 2 + ARGUMENT_COUNT;) {
        const char *end = memchr(buffer + scanned, 0, length - scanned);
        if (end) {
            words[count++] = buffer + scanned;
            scanned = (size_t)(end + 1 - buffer);
            if (!text_equals(words[0], "1")) return "gari speaks version 1 of the attach protocol";
            continue;
        }
        if (length == LONGEST_REQUEST) return "the request is longer than 64 KB";
        ssize_t got = read(client, buffer + length, LONGEST_REQUEST - length);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return "the request is incomplete";
        length += (size_t)got;
    }
    return NULL;
}

static void send_text(int client, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t sent = send(client, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent <= 0) return;
        text += sent;
        left -= (size_t)sent;
    }
}

// The thread is safe whenever it waits for the client. One that stays silent is dropped, so that the next is served.
static void serve(Thread *thread, int client) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || !is_trusted(peer.uid)) return;
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = REQUEST_SECONDS}, sizeof(struct timeval));
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = ANSWER_SECONDS}, sizeof(struct timeval));

    AUTO_FREE char *buffer = allocate_zeroed(LONGEST_REQUEST, 1);
    const char *words[2 + ARGUMENT_COUNT] = {0}, *problem = read_request(client, buffer, words);
    int status = words[0] && !text_equals(words[0], "1") ? STATUS_BAD_VERSION : STATUS_FAILED;
    AUTO_FREE char *output = NULL;
    FILE *out = memory_stream_open(&output);
    if (problem) {
        fprintf(out, "%s\n", problem);
    } else {
        safepoint_leave(thread);
        if (operation_run(thread, out, words[1], words + 2)) status = 0;
        safepoint_enter(thread);
    }
    fclose(out);
    AUTO_FREE char *answer = text_format("%d\n%s", status, output);
    send_text(client, answer);
}

static void *run_listener(void *record) {
    Thread *thread = record;
    thread_become_current(thread);
    safepoint_enter(thread);
    for (;;) {
        int client = accept4(listener.descriptor, NULL, NULL, SOCK_CLOEXEC);
        if (client < 0) {
            if (errno != EINTR) sleep(1); // The process may have run out of descriptors.
            continue;
        }
        serve(thread, client);
        close(client);
    }
    return NULL;
}

// ---- The socket. ----

// A client connects as soon as the name exists, so the socket gets that only when it is private and listens.
static int open_socket(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.tmp", listener.path);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return -1;
    unlink(address.sun_path);
    // Linux gives the file the mode of the socket. Clients also insist on the process's group.
    if (fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
        bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0 &&
        lchown(address.sun_path, geteuid(), getegid()) == 0 && listen(descriptor, BACKLOG) == 0 &&
        rename(address.sun_path, listener.path) == 0)
        return descriptor;
    int error = errno;
    unlink(address.sun_path);
    close(descriptor);
    errno = error;
    return -1;
}

// A cleaner of /tmp may have removed the name. The thread then finds a new socket under its old descriptor.
static bool start_listening(void) {
    int descriptor = open_socket();
    if (descriptor < 0) return false;
    if (listener.descriptor >= 0) {
        int former = dup(listener.descriptor);
        dup3(descriptor, listener.descriptor, O_CLOEXEC);
        shutdown(former, SHUT_RDWR); // This ends the thread's wait.
        close(former);
        close(descriptor);
        return true;
    }
    listener.descriptor = descriptor;
    if (thread_start_service("Attach Listener", run_listener)) return true;
    unlink(listener.path);
    close(descriptor);
    listener.descriptor = -1;
    errno = EAGAIN;
    return false;
}

// Returns whether a socket was lacking.
static bool listen_if_need_be(void) {
    pthread_mutex_lock(&listener.lock);
    bool is_listening = listener.descriptor >= 0 && access(listener.path, F_OK) == 0;
    if (!is_listening && !listener.has_exited && !start_listening())
        log_print(LOG_WARNING, LOG_LOGGING, "No tool can attach through %s: %s", listener.path, strerror(errno));
    pthread_mutex_unlock(&listener.lock);
    return !is_listening;
}

// When a client made its file there, or zero. Anybody could make a link to a file of a trusted user.
static time_t time_of_asking(const char *folder) {
    AUTO_FREE char *path = text_format("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && is_trusted(status.st_uid) ? status.st_mtime : 0;
}

// Even where attaching is disabled, a client's signal must not fill the program's output with threads. But a client
// that was killed leaves its file behind, and that must not swallow the user's signals for good.
bool listener_take_quit_signal(void) {
    time_t here = time_of_asking("."), there = time_of_asking(CLIENTS_FOLDER), asked = MAX(here, there);
    return asked && ((listener.path && listen_if_need_be()) || time(NULL) - asked < ASKING_SECONDS);
}

// Under -Xrs a client's SIGQUIT would end the process, so the socket has to be there before.
static void on_ready(UNUSED const VmEvent *event) {
    if (options.tools.listens_from_start || options.reduce_signal_usage) listen_if_need_be();
}

// A thread that is starting the listener may be waiting for the world to run again, so its lock is not taken.
static void remove_socket(void) {
    STORE_RELAXED(&listener.has_exited, true);
    if (LOAD_RELAXED(&listener.descriptor) >= 0) unlink(listener.path);
}

// A dead process with the same id may have left its socket, and a client that finds one sends no signal.
void listener_attach(void) {
    listener.path = text_format(ATTACH_SOCKET_PATTERN, getpid());
    unlink(listener.path);
    vm_listen(VM_READY, on_ready);
    atexit(remove_socket);
    at_quick_exit(remove_socket);
}
