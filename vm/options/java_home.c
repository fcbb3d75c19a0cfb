// Benchmark harnesses, test runners and build tools start a second JVM by running java.home/bin/java. If java.home were
// the JDK, that child would be HotSpot, and its results would pass for gari's. So java.home is a folder of symbolic
// links: bin/java leads to gari, and every other name into the JDK. Started through that link, gari takes the folder
// around it as its JDK (see support/jdk_home.c), so a child needs nothing from its environment.
//
// The folder is made once for each user, gari and JDK, and is kept: a child may outlive its parent.
//
// Invariant: no other user can change the folder or any folder above it, since it decides what code this user runs.
#include "vm/options/java_home.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/base.h"

// ---- A place that only this user controls. ----

// In a sandbox with user numbers of its own, root's files show another owner: that of "/". Others may write in a
// sticky folder such as /tmp, but cannot rename or remove what is not theirs.
static bool is_safe_from_others(const char *path) {
    struct stat status;
    if (lstat("/", &status) != 0) return false;
    uid_t user = geteuid(), root = status.st_uid;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        AUTO_FREE char *folder = text_format("%.*s", (int)(end - path), path);
        if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) return false;
        if (status.st_uid != user && status.st_uid != 0 && status.st_uid != root) return false;
        if ((status.st_mode & (S_IWGRP | S_IWOTH)) && !(status.st_mode & S_ISVTX)) return false;
    }
    return true;
}

// Makes the folder if it is absent. One that is already there counts only if it is no link, and this user's alone.
static bool own_folder(const char *path, struct stat *status) {
    if (lstat(path, status) != 0) {
        if (mkdir(path, 0755) != 0 && errno != EEXIST) return false;
        if (lstat(path, status) != 0) return false;
    }
    return S_ISDIR(status->st_mode) && status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

// The user's folder `name` in `parent`, to be freed; or NULL.
static char *own_folder_in(const char *parent, const char *name) {
    AUTO_FREE char *real_parent = parent && *parent == '/' ? realpath(parent, NULL) : NULL;
    // A colon would split the folder's name in two wherever a program puts it on a search path.
    if (!real_parent || strchr(real_parent, ':') || !is_safe_from_others(real_parent)) return NULL;
    char *path = text_format("%s/%s", text_equals(real_parent, "/") ? "" : real_parent, name);
    struct stat status;
    if (own_folder(path, &status)) return path;
    free(path);
    return NULL;
}

// ---- The links. ----

static bool make_link(const char *target, const char *folder, const char *name) {
    AUTO_FREE char *link = text_format("%s/%s", folder, name);
    return symlink(target, link) == 0 || errno == EEXIST;
}

// A name that is taken is left as it is. So any number of processes may do this at once, and need no lock.
static bool link_entries(const char *original, const char *copy) {
    DIR *folder = opendir(original);
    if (!folder) return errno == ENOENT; // jlink can leave out bin/.
    bool linked = true;
    for (struct dirent *entry = readdir(folder); entry && linked; entry = readdir(folder)) {
        AUTO_FREE char *target = text_format("%s/%s", original, entry->d_name);
        linked = make_link(target, copy, entry->d_name);
    }
    closedir(folder);
    return linked;
}

// Adding or removing a name sets a folder's time to the present. So a finished copy is stamped with a time that follows
// from its original's, and that stamp proves that it was finished, that nothing has been cleaned out of it, and that
// the JDK has nothing new. The original's own time would not do: for a JDK that jlink has just made, it is the present.
static struct timespec stamp_for(const char *original) {
    struct stat status;
    if (stat(original, &status) != 0) return (struct timespec){0};
    return (struct timespec){status.st_mtim.tv_sec / 2, status.st_mtim.tv_nsec};
}

// `java` is what the name "java" is to lead to, or NULL for the top folder.
static bool mirror(const char *original, const char *copy, const char *java) {
    struct timespec stamp = stamp_for(original);
    struct stat of_copy;
    if (!own_folder(copy, &of_copy)) return false;
    if (of_copy.st_mtim.tv_sec == stamp.tv_sec && of_copy.st_mtim.tv_nsec == stamp.tv_nsec) return true;
    AUTO_FREE char *bin = text_format("%s/bin", copy);
    // What is gari's own takes its name first.
    bool has_own_entry = java ? make_link(java, copy, "java") : own_folder(bin, &of_copy);
    if (!has_own_entry || !link_entries(original, copy)) return false;
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, stamp};
    utimensat(AT_FDCWD, copy, times, 0);
    return true;
}

static uint64_t hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++) hash = (hash ^ hash >> 32 ^ (uint8_t)*text) * HASH_MULTIPLIER;
    return hash;
}

// The finished folder in parent/name, or NULL.
static char *home_in(const char *parent, const char *name, const char *jdk_path, const char *gari) {
    AUTO_FREE char *place = own_folder_in(parent, name);
    if (!place) return NULL;
    AUTO_FREE char *pair = text_format("%s\n%s", jdk_path, gari);
    AUTO_FREE char *home = text_format("%s/java-home-%016lx", place, hash_text(pair));
    AUTO_FREE char *bin = text_format("%s/bin", home), *jdk_bin = text_format("%s/bin", jdk_path);
    return mirror(jdk_path, home, NULL) && mirror(jdk_bin, bin, gari) ? text_format("%s", home) : NULL;
}

static char *home_in_cache(const char *jdk_path, const char *gari) {
    char *home = home_in(getenv("XDG_CACHE_HOME"), "gari", jdk_path, gari);
    if (home) return home;
    AUTO_FREE char *cache = own_folder_in(getenv("HOME"), ".cache");
    return home_in(cache, "gari", jdk_path, gari);
}

// The links need no right to execute, so even /dev/shm of a read-only container will do.
static char *home_in_temporary_folder(const char *jdk_path, const char *gari) {
    const char *const parents[] = {getenv("TMPDIR"), "/var/tmp", "/tmp", "/dev/shm"};
    AUTO_FREE char *name = text_format("gari-%u", geteuid());
    char *home = NULL;
    for (size_t i = 0; i < COUNT_OF(parents) && !home; i++) home = home_in(parents[i], name, jdk_path, gari);
    // systemd-tmpfiles passes over a folder while it is locked, which this one is until the process ends.
    int folder = home ? open(home, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) flock(folder, LOCK_SH | LOCK_NB);
    return home;
}

char *java_home_for(const char *jdk_path, const char *gari) {
    // A child, or a gari that is given such a folder as JAVA_HOME, has one already.
    AUTO_FREE char *java = text_format("%s/bin/java", jdk_path);
    struct stat of_java, of_gari;
    if (stat(java, &of_java) == 0 && stat(gari, &of_gari) == 0 && of_java.st_dev == of_gari.st_dev &&
        of_java.st_ino == of_gari.st_ino)
        return text_format("%s", jdk_path);
    char *home = home_in_cache(jdk_path, gari);
    return home ? home : home_in_temporary_folder(jdk_path, gari);
}
