// The lines that are worth showing of what a JVM wrote to a file. Each is fit to be shown and to be freed, or NULL.
#pragma once

char *output_last_line(const char *path);

// The line of its standard error that best explains a failure.
char *output_reason(const char *path);
