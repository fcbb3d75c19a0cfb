// The words of a command line, with those of argument files and environment variables among them.
#pragma once

#include "support/base.h"

// The words live as long as the process.
typedef VECTOR(const char *) Words;

// Adds the words of an @argfile: white space separates them, # starts a comment, and quotes keep spaces. Inside
// quotes, a backslash escapes a character or joins the next line.
void words_add_file(Words *words, const char *path);

// Adds the words of the environment variable `name`, which knows quotes but neither comments nor escapes.
void words_add_variable(Words *words, const char *name, const char *text);
