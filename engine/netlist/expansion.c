#include "netlist/expansion.h"

#include "netlist/subcircuit.h"

#include <string.h>

static bool read_settings(Netlist *netlist, const char *const *settings) {
    for (; settings && *settings; settings++) {
        const char *equals = strchr(*settings, '=');
        if (!equals || equals == *settings)
            return report_bad_input(netlist->report, NOWHERE, "setting '%s' must read NAME=VALUE", *settings);
        char *name = g_strstrip(arena_text(netlist->arena, *settings, (size_t)(equals - *settings)));
        Card *card = NEW(netlist->arena, Card, 1);
        card->text = arena_printf(netlist->arena, "%s %s", name, equals + 1);
        g_hash_table_insert(netlist->settings, arena_lower(netlist->arena, name), card);
        g_hash_table_add(netlist->given_settings, arena_lower(netlist->arena, name));
    }
    return true;
}

static bool check_settings_used(const Netlist *netlist) {
    GHashTableIter iterator;
    gpointer name = NULL, card = NULL;
    g_hash_table_iter_init(&iterator, netlist->settings);
    if (!g_hash_table_iter_next(&iterator, &name, &card))
        return true;
    Nearest nearest = {.wanted = name};
    if (netlist->top->params)
        nearest_offer_keys(&nearest, netlist->top->params);
    EACH (const Call, call, netlist->calls)
        for (int k = 0; k < call->type->param_count && g_str_has_prefix(name, call->name); k++)
            nearest_offer(&nearest,
                          arena_printf(netlist->arena, "%s.%s", call->name, call->type->params[k].name));
    Place place = ((const Card *)card)->place;
    return report_bad_input(netlist->report, place.file ? place : (Place){netlist->deck->files->pdata[0], 0},
                            "cannot set '%s': it is neither a .param nor a PART.PARAM%s", nearest.wanted,
                            nearest_hint(&nearest, ""));
}

static char **own_list(Arena *arena, const char *const *list) {
    return arena_own(arena, g_strdupv((char **)list), (GDestroyNotify)g_strfreev);
}

Sources *sources_read(Arena *arena, const gyr_catalogue *catalogue, const gyr_sim_options *options,
                      Report *report) {
    const char *path = arena_printf(arena, "%s", options->path ? options->path : "netlist");
    Sources sources = {arena,
                       catalogue,
                       deck_read(arena, path, options->text, report),
                       NULL,
                       NULL,
                       own_list(arena, options->settings),
                       own_list(arena, options->variables),
                       options->draws != 0};
    return sources.deck ? arena_copy(arena, &sources, sizeof sources) : NULL;
}

Netlist *netlist_expand(Arena *arena, Sources *sources, uint64_t seed, uint64_t run, Report *report) {
    Netlist *netlist = NEW(arena, Netlist, 1);
    *netlist = (Netlist){
        .arena = arena,
        .report = report,
        .catalogue = sources->catalogue,
        .sources = sources,
        .deck = arena_copy(arena, sources->deck, sizeof(Deck)),
        .variation = {seed, run, sources->draws, .varied = arena_list(arena),
                      .varied_by_name = arena_name_table(arena)},
        .calls = arena_list(arena),
        .directives = arena_list(arena),
        .variables = arena_list(arena),
        .scopes = arena_name_table(arena),
        .outputs = arena_name_table(arena),
        .globals = arena_name_table(arena),
        .real_nodes = arena_name_table(arena),
        .settings = arena_name_table(arena),
        .given_settings = arena_name_table(arena),
        .stand_ins_used = arena_name_table(arena),
        .metered_pins = arena_name_table(arena),
        .set_later = arena_name_table(arena),
    };
    netlist->deck->files = arena_list(arena);
    g_ptr_array_extend(netlist->deck->files, sources->deck->files, NULL, NULL);
    for (char **name = sources->variables; name && *name; name++)
        g_hash_table_add(netlist->set_later, arena_lower(arena, *name));
    bool ok = read_settings(netlist, (const char *const *)sources->settings) &&
              subcircuit_expand_top(netlist) && check_settings_used(netlist);
    netlist->is_expanded = true;
    return ok ? netlist : NULL;
}
