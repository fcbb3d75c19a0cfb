// Writes an HTML page that needs no other file and no network. Its style sheet, scripts and data are all inside it.
#pragma once

#include <jansson.h>

#include "support/base.h"

// Defines `name` as the text of a file, which the assembler reads at build time. The path starts at the source's root.
#define PAGE_ASSET(name, path)                                                               \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char name[]

typedef struct {
    const char *title;
    const char *style; // It follows page.css, which all pages share.
    const char *body;
    const char *const *scripts; // They run after page.js, in order. NULL ends the list.
    json_t *data;               // What pageData() gives those scripts. Text from outside goes only here.
    bool is_private;            // The data come from a file that not everyone may read.
} Page;

// Ends the process with a message if a page cannot be written there, or would replace a file that is no page.
void page_check_path(const char *path);

// Whether not everyone may read that file. A page must not show what it holds to more people.
bool page_source_is_private(const char *path);

void page_write(const char *path, const Page *page);
