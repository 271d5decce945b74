#include "program/live/live_controls.h"

#include "program/common/survey.h"

#include <math.h>
#include <string.h>

enum { MOST_GUESSED = 12 };

/* The limit that the parts set at one end of a range, or NaN if they take all that was asked. Where a value
 * need only stay off zero, gyr_sim_range() stops short of it, and the parts take half of that end too. */
static Limit limit_at(gyr_sim *sim, const char *name, gyr_range range, double end, double asked) {
    if (end == asked)
        return (Limit){NAN};
    gyr_range wider = {fmin(range.low, end / 2), fmax(range.high, end / 2)};
    const bool faces_zero = (asked - end) * end < 0;
    gyr_sim_range(sim, name, &wider);
    const bool is_open = faces_zero && (end > 0 ? wider.low : wider.high) == end / 2;
    return (Limit){is_open ? 0 : end, is_open};
}

static void add_control(gyr_sim *sim, GArray *controls, gyr_control given) {
    gyr_range range = {given.low, given.high};
    const double asked[] = {given.low, given.high};
    gyr_sim_range(sim, given.name, &range);
    if (given.kind == GYR_SLIDER_CONTROL) {
        /* The ends stay on the steps that the netlist asks for. */
        const double step = given.value = given.value == 0 && range.is_whole ? 1 : given.value,
                     origin = range.is_whole ? ceil(given.low) : given.low;
        given.low = step > 0 ? origin + step * ceil((range.low - origin) / step - 1e-9) : range.low;
        given.high = range.high;
    }
    Control control = {given,
                       range.unit,
                       -1,
                       range.low > asked[0] || range.high < asked[1],
                       {limit_at(sim, given.name, range, range.low, asked[0]),
                        limit_at(sim, given.name, range, range.high, asked[1])}};
    if (range.follows_signal) {
        const char *dot = strrchr(given.name, '.');
        control.signal = watch_printf(sim, "@%.*s[%s]", (int)(dot - given.name), given.name, dot + 1);
    }
    g_array_append_val(controls, control);
}

/* It spans the whole range where that is finite, and else reaches to twice the start. */
static void guess_slider(gyr_sim *sim, GArray *controls, const char *name, double start) {
    const double reach = start != 0 ? 2 * fabs(start) : 1, far = 100 * reach;
    gyr_range range = {-far, far};
    gyr_sim_range(sim, name, &range);
    if (range.follows_variable || range.follows_signal || controls->len == MOST_GUESSED)
        return;
    const bool is_finite = range.low > -far && range.high < far;
    add_control(sim, controls,
                (gyr_control){GYR_SLIDER_CONTROL, g_intern_string(name), "", start,
                              is_finite   ? range.low
                              : start > 0 ? 0
                                          : -reach,
                              is_finite ? range.high : reach});
    g_array_index(controls, Control, controls->len - 1).is_clipped = false;
}

/* A .param that something fixed depends on cannot be set, which only opening the netlist shows. */
static void find_settable_params(const gyr_catalogue *catalogue, gyr_sim_options options, GPtrArray *names) {
    options.listener = NULL;
    gyr_sim *sim = gyr_sim_open(catalogue, &options);
    const gyr_param_value *param = NULL;
    for (size_t k = 0;
         sim && !gyr_sim_control(sim, 0) && names->len < MOST_GUESSED && (param = gyr_sim_param(sim, k));
         k++) {
        options.variables = (const char *[]){param->name, NULL};
        gyr_sim *trial = gyr_sim_open(catalogue, &options);
        if (trial)
            g_ptr_array_add(names, g_memdup2(&(gyr_param_value){g_intern_string(param->name), param->value},
                                             sizeof *param));
        gyr_sim_close(trial);
    }
    gyr_sim_close(sim);
}

static void guess_commands(gyr_sim *sim, GArray *controls) {
    const gyr_instance *part = NULL;
    for (size_t k = 0; controls->len < MOST_GUESSED && (part = gyr_sim_instance(sim, k)); k++) {
        for (uint32_t nth = 0; nth < part->device->params.count && !strchr(part->name, '.'); nth++) {
            const gyr_param *param = (const gyr_param *)part->device->params.rows + nth;
            if (!(param->flags & GYR_LIVE) || (param->flags & GYR_FIXED) || !part->given[nth])
                continue;
            g_autofree char *name =
                g_strdup_printf("%s.%.*s", part->name, (int)strcspn(param->name, "|"), param->name);
            guess_slider(sim, controls, name, part->param[nth]);
        }
    }
}

gyr_sim *live_controls_open(const gyr_catalogue *catalogue, gyr_sim_options options, GArray *controls) {
    g_autoptr(GPtrArray) params = g_ptr_array_new_with_free_func(g_free);
    find_settable_params(catalogue, options, params);
    const gyr_param_value *const *param = (const gyr_param_value *const *)params->pdata;
    const char *names[MOST_GUESSED + 1] = {0};
    for (guint k = 0; k < params->len; k++)
        names[k] = param[k]->name;
    options.variables = names;
    gyr_sim *sim = gyr_sim_open(catalogue, &options);
    if (!sim)
        return NULL;
    for (size_t k = 0; gyr_sim_control(sim, k); k++)
        add_control(sim, controls, *gyr_sim_control(sim, k));
    for (guint k = 0; k < params->len; k++)
        guess_slider(sim, controls, param[k]->name, param[k]->value);
    if (!gyr_sim_control(sim, 0))
        guess_commands(sim, controls);
    return sim;
}
