#include "loader/catalogue.h"

#include "loader/part_index.h"
#include "loader/shared_object.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void insert_by_name(GPtrArray *types, PartType *type) {
    guint at = types->len;
    while (at > 0 && strcmp(((const PartType *)types->pdata[at - 1])->device.name, type->device.name) > 0)
        at--;
    g_ptr_array_insert(types, (gint)at, type);
}

static GPtrArray *types_of_letter(const gyr_catalogue *catalogue, char letter) {
    GPtrArray **types = &catalogue->by_letter[(unsigned char)g_ascii_tolower(letter)];
    return *types = *types ? *types : arena_list(catalogue->arena);
}

static bool add_plugin(const gyr_catalogue *catalogue, const char *path, Report *report) {
    struct stat file;
    if (stat(path, &file) == 0 &&
        !g_hash_table_add(catalogue->seen, arena_printf(catalogue->arena, "%ju %ju", (uintmax_t)file.st_dev,
                                                        (uintmax_t)file.st_ino)))
        return true;
    const gyr_plugin *plugin = shared_object_open(catalogue->arena, path, report);
    if (!plugin)
        return false;
    for (uint32_t k = 0; k < plugin->device_count; k++) {
        PartType *type = part_type_new(catalogue->arena, plugin->devices[k], path, report);
        if (!type)
            return false;
        char *key = arena_lower(catalogue->arena, type->device.name);
        const PartType *rival = g_hash_table_lookup(catalogue->by_name, key);
        if (rival)
            return report_bad_input(report, (Place){path, 0},
                                    "part '%s' is also defined by %s; rename it or remove one of the files",
                                    key, rival->file);
        g_hash_table_insert(catalogue->by_name, key, type);
        insert_by_name(catalogue->types, type);
        if (type->device.spice)
            insert_by_name(types_of_letter(catalogue, type->device.spice->letter[0]), type);
    }
    return true;
}

/* Adds the plugins of a folder, or the one that `folder` names, to `paths`. */
static bool list_plugins(Arena *arena, const char *folder, GPtrArray *paths, Report *report) {
    char *absolute = arena_own(arena, realpath(folder, NULL), free);
    if (absolute && g_file_test(absolute, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(paths, absolute);
        return true;
    }
    g_autoptr(GDir) listing = absolute ? g_dir_open(absolute, 0, NULL) : NULL;
    if (!listing)
        return report_bad_input(report, (Place){folder, 0}, "cannot read this plugin or folder: %s",
                                g_strerror(errno));
    GPtrArray *own = g_ptr_array_new();
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (g_str_has_suffix(name, ".so"))
            g_ptr_array_add(own, arena_printf(arena, "%s/%s", absolute, name));
    g_ptr_array_sort(own, compare_paths);
    g_ptr_array_extend_and_steal(paths, own);
    return true;
}

/* `variable` is null, or folders split by colons. The catalogue takes over the arena. */
static gyr_catalogue *load(Arena *arena, const char *home, const char *variable, const char *const *folders,
                           bool is_on_demand, const gyr_listener *listener) {
    Report report = report_to(listener);
    gyr_catalogue *catalogue = NEW(arena, gyr_catalogue, 1);
    *catalogue = (gyr_catalogue){arena,
                                 arena_list(arena),
                                 NEW(arena, GPtrArray *, UCHAR_MAX + 1),
                                 arena_name_table(arena),
                                 arena_name_table(arena),
                                 .library_folder = arena_printf(arena, "%s/library", home)};

    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_auto(GStrv) from_variable = g_strsplit(variable ? variable : "", ":", 0);
    bool ok = list_plugins(arena, arena_printf(arena, "%s/plugins", home), paths, &report);
    for (char **folder = from_variable; ok && *folder; folder++)
        ok = !**folder || list_plugins(arena, *folder, paths, &report);
    for (; ok && folders && *folders; folders++)
        ok = list_plugins(arena, *folders, paths, &report);
    catalogue->unloaded = ok && is_on_demand ? part_index_read(arena, home, paths) : NULL;
    for (guint k = 0; ok && !catalogue->unloaded && k < paths->len; k++)
        ok = add_plugin(catalogue, paths->pdata[k], &report);
    if (!ok) {
        report_flush(&report);
        arena_free(arena);
        return NULL;
    }
    return catalogue;
}

gyr_catalogue *gyr_catalogue_open(const char *const *folders, const gyr_listener *listener) {
    Arena *arena = arena_new();
    return load(arena, shared_object_home(arena), g_getenv("GYRATOR_PLUGIN_PATH"), folders, false, listener);
}

gyr_catalogue *gyr_catalogue_open_on_demand(const char *const *folders, const gyr_listener *listener) {
    Arena *arena = arena_new();
    return load(arena, shared_object_home(arena), g_getenv("GYRATOR_PLUGIN_PATH"), folders, true, listener);
}

gyr_catalogue *gyr_catalogue_open_at(const char *home, const gyr_listener *listener) {
    return load(arena_new(), home, NULL, NULL, false, listener);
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

/* Loads the plugins that have a part of this name, if it is not null, or else of this letter. */
static void load_on_demand(const gyr_catalogue *catalogue, const char *name, char letter, Report *report) {
    GArray *parts = catalogue->unloaded;
    for (guint k = 0; parts && k < parts->len;) {
        const IndexedPart wanted = *ITEM(parts, IndexedPart, k++);
        if (name ? strcmp(wanted.name, name) != 0 : wanted.letter != letter)
            continue;
        if (!add_plugin(catalogue, wanted.plugin, report))
            return;
        for (guint nth = parts->len; nth-- > 0;)
            if (ITEM(parts, IndexedPart, nth)->plugin == wanted.plugin)
                g_array_remove_index_fast(parts, nth);
        k = 0;
    }
}

const PartType *catalogue_type(const gyr_catalogue *catalogue, const char *lower_name, Report *report) {
    if (!g_hash_table_contains(catalogue->by_name, lower_name))
        load_on_demand(catalogue, lower_name, 0, report);
    return g_hash_table_lookup(catalogue->by_name, lower_name);
}

const GPtrArray *catalogue_types_of_letter(const gyr_catalogue *catalogue, char lower_letter,
                                           Report *report) {
    static const GPtrArray NONE = {0};
    load_on_demand(catalogue, NULL, lower_letter, report);
    const GPtrArray *types = catalogue->by_letter[(unsigned char)lower_letter];
    return types ? types : &NONE;
}

void catalogue_offer_names(const gyr_catalogue *catalogue, Nearest *nearest) {
    nearest_offer_keys(nearest, catalogue->by_name);
    for (guint k = 0; catalogue->unloaded && k < catalogue->unloaded->len; k++)
        nearest_offer(nearest, ITEM(catalogue->unloaded, IndexedPart, k)->name);
}

const gyr_device *gyr_catalogue_device(const gyr_catalogue *catalogue, size_t index) {
    return index < catalogue->types->len ? &((const PartType *)catalogue->types->pdata[index])->device : NULL;
}

const gyr_device *gyr_catalogue_find(const gyr_catalogue *catalogue, const char *name,
                                     const gyr_listener *listener) {
    g_autofree char *key = g_ascii_strdown(name, -1);
    Report report = report_to(listener);
    const PartType *type = catalogue_type(catalogue, key, &report);
    if (type)
        return &type->device;
    Nearest nearest = {.wanted = name};
    catalogue_offer_names(catalogue, &nearest);
    report_bad_input(&report, NOWHERE, "there is no part '%s'%s", name,
                     nearest_hint(&nearest, "; `gyrator parts` lists them"));
    report_flush(&report);
    return NULL;
}
