#include "base/names.h"

#include <string.h>

enum { LONGEST_NAME = 63, LONGEST_LIST = 300 };

bool names_hold_part(const char *list, const char *name, size_t wanted) {
    while (list && *list) {
        /* The words are too short for strcspn() to pay, and a BSIM card looks through thousands. */
        size_t length = 0;
        while (list[length] && list[length] != ' ' && list[length] != '|')
            length++;
        if (length == wanted && g_ascii_strncasecmp(list, name, length) == 0)
            return true;
        list += length + (list[length] != '\0');
    }
    return false;
}

/* Levenshtein's distance, a row at a time. */
static size_t edit_distance(const char *a, const char *b, size_t b_length) {
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));
            size_t insert = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replace, insert);
        }
    }
    return row[b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    size_t length = strcspn(candidate, "|");
    if (length > LONGEST_NAME || strlen(nearest->wanted) > LONGEST_NAME)
        return;
    char name[LONGEST_NAME + 1];
    g_strlcpy(name, candidate, length + 1);
    size_t distance = edit_distance(nearest->wanted, name, length);
    /* Ties go by the alphabet, so that the hint does not depend on the order of a hash table. */
    if (!nearest->best[0] || distance < nearest->distance ||
        (distance == nearest->distance && strcmp(name, nearest->best) < 0)) {
        nearest->distance = distance;
        g_strlcpy(nearest->best, name, sizeof nearest->best);
    }
}

void nearest_offer_keys(Nearest *nearest, GHashTable *table) {
    GHashTableIter iterator;
    gpointer key = NULL;
    g_hash_table_iter_init(&iterator, table);
    while (g_hash_table_iter_next(&iterator, &key, NULL))
        nearest_offer(nearest, key);
}

const char *nearest_hint(Nearest *nearest, const char *otherwise) {
    if (!nearest->best[0] || nearest->distance > (strlen(nearest->wanted) + 1) / 2)
        return otherwise;
    g_snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", nearest->best);
    return nearest->hint;
}

void names_append(GString *list, const char *name) {
    if (list->len < LONGEST_LIST)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
    else if (!g_str_has_suffix(list->str, " and more"))
        g_string_append(list, " and more");
}

bool name_covers(const char *name, const char *part) {
    size_t length = name ? strlen(name) : 0;
    return !name || (strncmp(part, name, length) == 0 && (part[length] == '\0' || part[length] == '.'));
}
