#include "loader/part_index.h"

#include <string.h>
#include <sys/stat.h>

static bool is_up_to_date(const char *index, const GPtrArray *paths) {
    struct stat written, plugin;
    bool ok = stat(index, &written) == 0;
    EACH (const char, path, paths)
        ok = ok && stat(path, &plugin) == 0 && plugin.st_mtime <= written.st_mtime;
    return ok;
}

GArray *part_index_read(Arena *arena, const char *home, const GPtrArray *paths) {
    const char *index = arena_printf(arena, "%s/parts.index", home);
    char *text = NULL, *rest = NULL;
    if (!is_up_to_date(index, paths) || !g_file_get_contents(index, &text, NULL, NULL))
        return NULL;
    g_autoptr(GHashTable) by_file = g_hash_table_new(g_str_hash, g_str_equal),
                          listed = g_hash_table_new(NULL, NULL);
    EACH (char, path, paths)
        g_hash_table_insert(by_file, strrchr(path, '/') + 1, path);
    GArray *parts = arena_array(arena, sizeof(IndexedPart));
    for (const char *name = strtok_r(arena_own(arena, text, g_free), " ", &rest); name;
         name = strtok_r(NULL, " ", &rest)) {
        const char *letter = strtok_r(NULL, " ", &rest), *file = strtok_r(NULL, "\n", &rest);
        char *plugin = file ? g_hash_table_lookup(by_file, file) : NULL;
        if (!plugin)
            return NULL;
        g_hash_table_add(listed, plugin);
        g_array_append_val(parts, ((IndexedPart){name, *letter, plugin}));
    }
    return g_hash_table_size(listed) == paths->len ? parts : NULL;
}
