// libzip's functions. gari does not link the library, because the dynamic linker lets whatever an executable links
// stand in for the symbols of every library that is loaded later. libzip brings OpenSSL, zlib and bzip2 with it, and a
// JNI library with its own copy of one of these must get its own.
#pragma once

#include <zip.h>

// clang-format off
#define LIBZIP_FUNCTIONS(X) \
    X(discard) X(error_code_zip) X(error_fini) X(error_init) X(error_strerror) X(fclose) X(file_get_error) \
    X(file_strerror) X(fopen_index) X(fread) X(get_error) X(get_name) X(get_num_entries) X(name_locate) \
    X(open_from_source) X(source_buffer_create) X(source_file_create) X(source_free) X(stat_index) X(strerror)
// clang-format on

// libzip.fread is zip_fread, and so on.
typedef struct {
#define X(name) __typeof__(zip_##name) *(name);
    LIBZIP_FUNCTIONS(X)
#undef X
} Libzip;

extern Libzip libzip;

// Fills `libzip` at the first call, from any thread. Ends the process with a message if the library is not installed.
void libzip_load(void);
