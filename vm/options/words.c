// Splitting text into words, in place: a word is never longer than the text that spelled it.
#include "vm/options/words.h"

#include <errno.h>
#include <stdio.h>

#define SPACES " \t\r\n\f"
#define LINE_ENDS "\r\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define MAX_FILE_SIZE (64 * MB)

typedef struct {
    const char *in;
    char *out;
    const char *variable; // NULL for a file.
} Splitter;

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

static void copy_escape(Splitter *splitter) {
    static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
    char c = *splitter->in;
    if (is_one_of(c, LINE_ENDS)) {
        splitter->in += strspn(splitter->in, SPACES);
    } else if (c) {
        if (is_one_of(c, letters)) c = meanings[strchr(letters, c) - letters];
        *splitter->out++ = c;
        splitter->in++;
    }
}

// In a file, the end of the line closes a quote too.
static void copy_quoted(Splitter *splitter, char quote) {
    bool in_file = !splitter->variable;
    while (*splitter->in != quote) {
        if (!*splitter->in && !in_file) fail("a quote is not closed in the variable %s", splitter->variable);
        if (!*splitter->in || (in_file && is_one_of(*splitter->in, LINE_ENDS))) return;
        char c = *splitter->in++;
        if (c == '\\' && in_file)
            copy_escape(splitter);
        else
            *splitter->out++ = c;
    }
    splitter->in++;
}

static bool at_comment(const Splitter *splitter) { return *splitter->in == '#' && !splitter->variable; }

static void skip_to_word(Splitter *splitter) {
    for (;;) {
        splitter->in += strspn(splitter->in, SPACES);
        if (!at_comment(splitter)) return;
        splitter->in += strcspn(splitter->in, LINE_ENDS);
    }
}

static void split(Words *words, Splitter splitter) {
    skip_to_word(&splitter);
    while (*splitter.in) {
        VECTOR_PUSH(words, splitter.out);
        while (*splitter.in && !is_one_of(*splitter.in, SPACES) && !at_comment(&splitter)) {
            char c = *splitter.in++;
            if (c == '"' || c == '\'')
                copy_quoted(&splitter, c);
            else
                *splitter.out++ = c;
        }
        // The terminator may land on the separator, so that is read first.
        skip_to_word(&splitter);
        *splitter.out++ = '\0';
    }
}

// The file may be a pipe, whose size is not known beforehand.
static char *read_text(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) fail("cannot open the argument file %s: %s", path, strerror(errno));
    char *text = NULL;
    size_t length = 0;
    do {
        text = reallocate(text, length + 64 * KB + 1, 1);
        size_t count = fread(text + length, 1, 64 * KB, file);
        if (ferror(file)) fail("cannot read the argument file %s: %s", path, strerror(errno));
        if (memchr(text + length, '\0', count))
            fail("the argument file %s is binary or UTF-16; save it as UTF-8", path);
        length += count;
        if (length > MAX_FILE_SIZE) fail("the argument file %s is larger than %zu MB", path, MAX_FILE_SIZE / MB);
    } while (!feof(file));
    fclose(file);
    text[length] = '\0';
    return text;
}

void words_add_file(Words *words, const char *path) {
    char *text = read_text(path);
    size_t mark = text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    split(words, (Splitter){.in = text + mark, .out = text});
}

void words_add_variable(Words *words, const char *name, const char *text) {
    char *copy = text_format("%s", text);
    split(words, (Splitter){.in = copy, .out = copy, .variable = name});
}
