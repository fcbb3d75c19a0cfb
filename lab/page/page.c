#include "lab/page/page.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/memory_stream.h"
#include "support/output_file.h"
#include "support/printable.h"

PAGE_ASSET(page_style, "lab/page/page.css");
PAGE_ASSET(page_script, "lab/page/page.js");

static _Noreturn void refuse(const char *path, int error) {
    fail("cannot write the page %s: %s", printable_text(path), strerror(error));
}

void page_check_path(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        AUTO_FREE char *copy = text_format("%s", path);
        if (errno != ENOENT || !*path || access(dirname(copy), W_OK) != 0) refuse(path, errno);
        return;
    }
    if (S_ISDIR(status.st_mode)) refuse(path, EISDIR);
    if (access(path, W_OK) != 0) refuse(path, errno);
    const char *ending = strrchr(path, '.');
    bool is_page = ending && (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0);
    if (S_ISREG(status.st_mode) && status.st_size > 0 && !is_page)
        fail("%s exists and its name does not end in .html, so it is not replaced", printable_text(path));
}

bool page_source_is_private(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || !(status.st_mode & S_IROTH);
}

// In JSON a '<' can stand only in a string, where its escape means the same and cannot end the script element.
static int write_data(const char *text, size_t size, void *out) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", out);
        else
            fputc(text[i], out);
    }
    return 0;
}

// To be freed.
static char *compose(const Page *page) {
    char *html;
    FILE *out = memory_stream_open(&html);
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n<style>\n%s\n%s</style>\n</head>\n<body>\n%s"
            "<script type=\"application/json\" id=\"data\">",
            page->title, page_style, page->style, page->body);
    json_dump_callback(page->data, write_data, out, JSON_COMPACT | JSON_REAL_PRECISION(10));
    fprintf(out, "</script>\n<script>\n%s</script>\n", page_script);
    for (const char *const *script = page->scripts; *script; script++) fprintf(out, "<script>\n%s</script>\n", *script);
    fputs("</body>\n</html>\n", out);
    fclose(out);
    return html;
}

// Gives the file its new size before anything in it is overwritten, so that a full disk spoils no earlier page.
static void make_room(const char *path, int descriptor, off_t size) {
    struct stat earlier;
    if (fstat(descriptor, &earlier) != 0) refuse(path, errno);
    if (!S_ISREG(earlier.st_mode)) return;
    int error = posix_fallocate(descriptor, 0, size);
    if (ftruncate(descriptor, error ? earlier.st_size : size) != 0 && !error) error = errno;
    if (error) refuse(path, error);
}

void page_write(const char *path, const Page *page) {
    AUTO_FREE char *html = compose(page);
    int descriptor = page->is_private ? -1 : open(path, O_WRONLY | O_CREAT, 0666);
    const char *problem = page->is_private ? output_file_open_private(path, 0, &descriptor) : NULL;
    if (problem) fail("cannot write the page %s: %s", printable_text(path), problem);
    FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out) refuse(path, errno);
    make_room(path, descriptor, (off_t)strlen(html));
    if (fputs(html, out) < 0 || fclose(out) != 0) refuse(path, errno);
}
