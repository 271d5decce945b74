/* The index of the standard plugins, which lets a run load only those that it uses. To load them all takes a
 * third of a short run. The build writes it as `parts.index`, with a line for each part: its name in lower
 * case, its SPICE letter or a dash, and the file name of its plugin. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    char letter;
    const char *plugin; /* one of the paths that were given */
} IndexedPart;

/* Returns an array of IndexedPart. It is null unless the index is of just these plugins, and no older than
 * any of them. */
GArray *part_index_read(Arena *arena, const char *home, const GPtrArray *paths);
