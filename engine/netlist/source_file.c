#include "netlist/source_file.h"

#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Netlists are mostly ASCII, so UTF-16 without a mark shows as a zero in every other byte. */
static const char *encoding_of(const char *bytes, size_t size) {
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    return g_utf8_validate_len(bytes, size, NULL) ? NULL : "ISO-8859-1";
}

/* Text pasted from a data sheet holds no-break spaces and true minus signs, and joined files a mark in the
 * middle. A file from DOS ends in Ctrl-Z. */
static char *in_plain_characters(char *text) {
    static const char *const swaps[][2] = {{"\xc2\xa0", " "}, {"\xe2\x88\x92", "-"}, {"\xef\xbb\xbf", ""}};
    char *to = g_strdelimit(text, "\x1a", ' ');
    for (const char *from = text; *from;) {
        size_t k = (unsigned char)*from < 0x80 ? G_N_ELEMENTS(swaps) : 0;
        while (k < G_N_ELEMENTS(swaps) && strncmp(from, swaps[k][0], strlen(swaps[k][0])) != 0)
            k++;
        if (k == G_N_ELEMENTS(swaps)) {
            *to++ = *from++;
            continue;
        }
        from += strlen(swaps[k][0]);
        if (*swaps[k][1])
            *to++ = *swaps[k][1];
    }
    *to = '\0';
    return text;
}

/* A file may hold more than its size says, as those of /proc do. Returns the problem, or null. */
static const char *read_within_limit(const char *path, GString *text) {
    static const char TOO_LARGE[] = "it is over the limit of 128 MB";
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode) || status.st_size > MOST_TEXT)
        return S_ISREG(status.st_mode) ? TOO_LARGE : "it is not a regular file";
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char block[1 << 14];
    ssize_t count = -1;
    while (file >= 0 && text->len <= MOST_TEXT && (count = read(file, block, sizeof block)) > 0)
        g_string_append_len(text, block, count);
    const char *problem = count < 0 ? g_strerror(errno) : count > 0 ? TOO_LARGE : NULL;
    if (file >= 0)
        close(file);
    return problem;
}

char *source_file_read(Arena *arena, const char *path, Place asked_at, Report *report) {
    GString *text = g_string_new("");
    const char *problem = read_within_limit(path, text);
    gsize size = text->len;
    char *bytes = arena_own(arena, g_string_free(text, FALSE), g_free);
    if (problem) {
        report_bad_input(report, asked_at, "cannot read '%s': %s", path, problem);
        return NULL;
    }
    const char *encoding = encoding_of(bytes, size);
    if (encoding)
        bytes =
            arena_own(arena, g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &size, NULL), g_free);
    if (!bytes || strlen(bytes) != size) {
        report_bad_input(report, asked_at, "'%s' is not text; save it as UTF-8", path);
        return NULL;
    }
    return in_plain_characters(bytes);
}

static char *entry_in_any_case(const char *folder, const char *name) {
    char *exact = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) listing =
        g_file_test(exact, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(*folder ? folder : ".", 0, NULL);
    for (const char *entry = NULL; listing && (entry = g_dir_read_name(listing));) {
        if (same_name(entry, name)) {
            g_free(exact);
            return g_build_filename(folder, entry, NULL);
        }
    }
    return exact;
}

const char *source_file_locate(Arena *arena, const char *written, const char *from) {
    const char *slash = from ? strrchr(from, '/') : NULL;
    char *path =
        *written == '/' ? g_strdup("/") : g_strndup(slash ? from : "", slash ? (gsize)(slash - from + 1) : 0);
    g_auto(GStrv) names = g_strsplit_set(written, "/\\", 0);
    for (char **name = names; *name; name++) {
        if (**name && strcmp(*name, ".") != 0) {
            g_autofree char *folder = path;
            path = entry_in_any_case(folder, *name);
        }
    }
    return *(char *)arena_own(arena, path, g_free) ? path : ".";
}
