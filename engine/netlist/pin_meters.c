#include "netlist/pin_meters.h"

#include <string.h>

/* LTspice leaves out the X of a subcircuit's name, and joins names by colons. This is what all spellings of
 * one path have in common. */
static char *bare_path(Arena *arena, const char *path) {
    g_auto(GStrv) names = g_strsplit_set(path, ".:", 0);
    g_autoptr(GString) bare = g_string_new("");
    for (char **name = names; *name; name++) {
        const char *start = *name + strspn(*name, "x");
        g_string_append_printf(bare, "%s.", g_str_has_prefix(start, "§") ? start + strlen("§") : start);
    }
    return arena_text(arena, bare->str, bare->len);
}

void pin_meters_note(Scope *scope, const Card *card) {
    Arena *arena = scope->netlist->arena;
    for (const char *at = card->text; (at = strchr(at, '(')); at++) {
        const char *form = at - MIN(2, at - card->text);
        if (form == card->text || identifier_length(form - 1) || !names_hold_part(PIN_CURRENT_FORMS, form, 2))
            continue;
        const char *meter = pin_current_meter(arena, arena_text(arena, form, 2), at + 1);
        g_hash_table_add(scope->netlist->metered_pins, bare_path(arena, scope_part(scope, meter)));
    }
}

const char *pin_meters_insert(Netlist *netlist, const Scanner *line, const char *part, const char *pin,
                              const char *node) {
    if (!node || !g_hash_table_size(netlist->metered_pins))
        return node;
    Arena *arena = netlist->arena;
    const char *name = arena_printf(arena, "%s#%s", part, pin);
    const PartType *source = netlist_part_type(netlist, "voltage_source");
    if (!source || !g_hash_table_remove(netlist->metered_pins, bare_path(arena, name)))
        return node;
    Call *meter = netlist_add_call(netlist, source, name, line->place);
    meter->nodes[0] = node;
    meter->nodes[1] = name;
    return name;
}
