/* A row's recipe makes the net `y` from the nets l1 to l5, which are the levels of the inputs. */
#include "netlist/special_logic.h"

#include "netlist/analog_recipe.h"

enum { INPUTS = 5 };

static bool is_used(const CodeCall *call, const char *name) {
    return code_connection(call, name)->ports->len > 0;
}

static bool uses_input(const CodeCall *call, int nth) {
    return ITEM(call->connections, CodeConnection, nth - 1)->ports->len > 0;
}

/* Defines `own_NAME` for a parameter whose default follows from others. */
static void write_default(const CodeCall *call, const char *name, const char *otherwise, GString *text) {
    g_string_append_printf(text, " own_%s={%s}", name, code_value(call, name)->is_given ? name : otherwise);
}

static void write_output(const CodeCall *call, const char *name, const char *net, GString *parts) {
    if (!is_used(call, name))
        return;
    g_string_append_printf(parts,
                           "\nX%s %s_p %s %s_n dac low={vlow} high={vhigh} rise={trise} fall={own_tfall} "
                           "rout={own_rlow} rhigh={own_rhigh}",
                           name, name, net, name);
    if (code_value(call, "cout")->is_given || code_value(call, "tau")->is_given)
        g_string_append_printf(parts, "\nC%s %s_p %s_n {cout+tau/rout}", name, name, name);
}

static bool with_outputs(const CodeCall *call, GString *parts) {
    g_autoptr(GString) defaults = g_string_new("");
    write_default(call, "ref", "(vhigh+vlow)/2", defaults);
    write_default(call, "tfall", "trise", defaults);
    write_default(call, "rlow", "rout", defaults);
    write_default(call, "rhigh", "rout", defaults);
    if (is_used(call, "nout"))
        g_string_append(parts, "\nXn yn y not rise=0 fall=0");
    write_output(call, "out", "y", parts);
    write_output(call, "nout", "yn", parts);
    return analog_recipe_follow(call, defaults->str, parts->str);
}

/* An input that is not used is low. */
static bool with_bridges(const CodeCall *call, GString *parts) {
    for (int k = 1; k <= INPUTS; k++) {
        if (uses_input(call, k))
            g_string_append_printf(parts, "\nX%d l%d in%d_p in%d_n adc low={own_ref}", k, k, k, k);
        else
            g_string_append_printf(parts, "\nX%d l%d logic_level value=0", k, k);
    }
    return with_outputs(call, parts);
}

static bool plainly(const CodeCall *call) {
    g_autoptr(GString) parts = g_string_new("");
    return with_bridges(call, parts);
}

#define DELAYS " rise={td} fall={td}"

/* The inputs that are not used do not count. */
static bool with_and(const CodeCall *call) {
    g_autoptr(GString) inputs = g_string_new(""), parts = g_string_new("");
    for (int k = 1; k <= INPUTS; k++)
        if (uses_input(call, k))
            g_string_append_printf(inputs, " l%d", k);
    g_string_printf(parts, "Xg y%s and" DELAYS, inputs->len ? inputs->str : " 0");
    return with_bridges(call, parts);
}

/* Published models leave D open in a flip-flop that its clock is to set. */
static bool with_flip_flop(const CodeCall *call) {
    g_autoptr(GString) parts = g_string_new("Xhigh high logic_level value=1");
    g_string_append_printf(parts, "\nXg y 0 l3 %s l4 l5 dff both=0 ic={ic>own_ref}" DELAYS,
                           uses_input(call, 1) ? "l1" : "high");
    return with_bridges(call, parts);
}

/* It compares its first input with its second. */
static bool with_hysteresis(const CodeCall *call) {
    const bool has_plus = uses_input(call, 1), has_minus = uses_input(call, 2);
    g_autoptr(GString) parts = g_string_new("");
    g_string_printf(parts, "Xg y %s %s adc low={vt-abs(vh)} high={vt+abs(vh)} hysteresis=1" DELAYS,
                    has_plus    ? "in1_p"
                    : has_minus ? "in2_n"
                                : "0",
                    has_minus  ? "in2_p"
                    : has_plus ? "in1_n"
                               : "0");
    return with_outputs(call, parts);
}

#define PINS "<in1?:vd <in2?:vd <in3?:vd <in4?:vd <in5?:vd >nout?:vd >out?:vd"
#define PARAMS "vhigh=1 vlow=0 ref=0 td=0 trise=0 tfall=0 tau=0 cout=0 rout=1 rhigh=1 rlow=1"

const CodeModel special_logic[] = {
    {"and", PINS, PARAMS, with_and, ""},
    {"or buf inv", PINS, PARAMS, plainly, "\nXg y l1 l2 l3 l4 l5 or" DELAYS},
    /* It is high while exactly one input is. */
    {"xor", PINS, PARAMS, plainly,
     "\nXg y l1 l2 l3 l4 l5 lut table=\"01101000100000001000000000000000\"" DELAYS},
    {"schmitt schmtbuf schmtinv diffschmitt diffschmtbuf diffschmtinv", PINS, PARAMS " vt=0.5 vh=0",
     with_hysteresis, ""},
    {"dflop", PINS, PARAMS " ic=0", with_flip_flop, ""},
    {"srflop", PINS, PARAMS " ic=0", plainly, "\nXg y 0 0 0 l1 l2 dff both=0 ic={ic>own_ref}" DELAYS},
    {"counter", PINS, PARAMS " cycles duty=0.5", plainly,
     "\nXg y l1 l2 clock_divider n={cycles} high={max(floor(cycles*duty),1)} rise=0 fall=0"},
    {0},
};
