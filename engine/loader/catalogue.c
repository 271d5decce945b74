#include "loader/catalogue.h"

#include "loader/shared_object.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool add_plugin(gyr_catalogue *catalogue, const char *path, GHashTable *seen, Report *report) {
    struct stat file;
    if (stat(path, &file) == 0 &&
        !g_hash_table_add(
            seen, arena_printf(catalogue->arena, "%ju %ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino)))
        return true;
    const gyr_plugin *plugin = shared_object_open(catalogue->arena, path, report);
    if (!plugin)
        return false;
    for (uint32_t k = 0; k < plugin->device_count; k++) {
        PartType *type = part_type_new(catalogue->arena, plugin->devices[k], path, report);
        if (!type)
            return false;
        char *key = arena_lower(catalogue->arena, type->device.name);
        const PartType *rival = catalogue_type(catalogue, key);
        if (rival)
            return report_bad_input(report, (Place){path, 0},
                                    "part '%s' is also defined by %s; rename it or remove one of the files",
                                    key, rival->file);
        g_hash_table_insert(catalogue->by_name, key, type);
        g_ptr_array_add(catalogue->types, type);
    }
    return true;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_types(gconstpointer a, gconstpointer b) {
    return strcmp((*(const PartType *const *)a)->device.name, (*(const PartType *const *)b)->device.name);
}

static bool add_folder(gyr_catalogue *catalogue, const char *folder, GHashTable *seen, Report *report) {
    char *absolute = arena_own(catalogue->arena, realpath(folder, NULL), free);
    if (absolute && g_file_test(absolute, G_FILE_TEST_IS_REGULAR))
        return add_plugin(catalogue, absolute, seen, report);
    g_autoptr(GDir) listing = absolute ? g_dir_open(absolute, 0, NULL) : NULL;
    if (!listing)
        return report_bad_input(report, (Place){folder, 0}, "cannot read this plugin or folder: %s",
                                g_strerror(errno));
    if (!g_hash_table_add(seen, absolute))
        return true;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (g_str_has_suffix(name, ".so"))
            g_ptr_array_add(paths, arena_printf(catalogue->arena, "%s/%s", absolute, name));
    g_ptr_array_sort(paths, compare_paths);
    EACH (char, path, paths)
        if (!add_plugin(catalogue, path, seen, report))
            return false;
    return true;
}

/* `variable` is null, or folders split by colons. The catalogue takes over the arena. */
static gyr_catalogue *load(Arena *arena, const char *home, const char *variable, const char *const *folders,
                           const gyr_listener *listener) {
    Report report = report_to(listener);
    gyr_catalogue *catalogue = NEW(arena, gyr_catalogue, 1);
    *catalogue = (gyr_catalogue){arena, arena_list(arena), arena_name_table(arena),
                                 arena_printf(arena, "%s/library", home)};

    GHashTable *seen = arena_name_table(arena);
    g_auto(GStrv) from_variable = g_strsplit(variable ? variable : "", ":", 0);
    bool ok = add_folder(catalogue, arena_printf(arena, "%s/plugins", home), seen, &report);
    for (char **folder = from_variable; ok && *folder; folder++)
        ok = !**folder || add_folder(catalogue, *folder, seen, &report);
    for (; ok && folders && *folders; folders++)
        ok = add_folder(catalogue, *folders, seen, &report);
    if (!ok) {
        report_flush(&report);
        arena_free(arena);
        return NULL;
    }
    g_ptr_array_sort(catalogue->types, compare_types);
    return catalogue;
}

gyr_catalogue *gyr_catalogue_open(const char *const *folders, const gyr_listener *listener) {
    Arena *arena = arena_new();
    return load(arena, shared_object_home(arena), g_getenv("GYRATOR_PLUGIN_PATH"), folders, listener);
}

gyr_catalogue *gyr_catalogue_open_at(const char *home, const gyr_listener *listener) {
    return load(arena_new(), home, NULL, NULL, listener);
}

const char *gyr_catalogue_plugin(const gyr_catalogue *catalogue, const gyr_device *device) {
    EACH (const PartType, type, catalogue->types)
        if (&type->device == device)
            return type->file;
    return NULL;
}

void gyr_catalogue_close(gyr_catalogue *catalogue) {
    if (catalogue)
        arena_free(catalogue->arena);
}

const char *gyr_catalogue_library(const gyr_catalogue *catalogue) {
    return catalogue->library_folder;
}

const PartType *catalogue_type(const gyr_catalogue *catalogue, const char *lower_name) {
    return g_hash_table_lookup(catalogue->by_name, lower_name);
}

const gyr_device *gyr_catalogue_device(const gyr_catalogue *catalogue, size_t index) {
    return index < catalogue->types->len ? &((const PartType *)catalogue->types->pdata[index])->device : NULL;
}

const gyr_device *gyr_catalogue_find(const gyr_catalogue *catalogue, const char *name,
                                     const gyr_listener *listener) {
    g_autofree char *key = g_ascii_strdown(name, -1);
    const PartType *type = catalogue_type(catalogue, key);
    if (type)
        return &type->device;
    Report report = report_to(listener);
    Nearest nearest = {.wanted = name};
    nearest_offer_keys(&nearest, catalogue->by_name);
    report_bad_input(&report, NOWHERE, "there is no part '%s'%s", name,
                     nearest_hint(&nearest, "; `gyrator parts` lists them"));
    report_flush(&report);
    return NULL;
}
