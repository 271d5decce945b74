#include "netlist/logic_models.h"

#include "netlist/analog_models.h"
#include "netlist/analog_recipe.h"
#include "netlist/file_sources.h"
#include "netlist/number.h"

#include <string.h>

static guint port_count(const CodeCall *call, const char *name) {
    return code_connection(call, name)->ports->len;
}

static bool plainly(const CodeCall *call) {
    return analog_recipe_follow(call, "", "");
}

/* A delay is a transport delay unless the model says otherwise. */
#define DELAYS "rise={rise_delay} fall={fall_delay} transport={!inertial_delay}"

static void write_inputs(const CodeCall *call, const char *name, GString *text) {
    for (guint k = 0; k < port_count(call, "in"); k++)
        g_string_append_printf(text, " %s_%u", name, k);
}

/* The part has the model's name, without its d_. */
static bool with_gate(const CodeCall *call) {
    g_autoptr(GString) part = g_string_new("Xg out");
    write_inputs(call, "in", part);
    g_string_append_printf(part, " %s " DELAYS, call->model->kind + strlen("d_"));
    return analog_recipe_follow(call, "", part->str);
}

static bool with_table(const CodeCall *call) {
    g_autoptr(GString) part = g_string_new("Xg out");
    write_inputs(call, "in", part);
    g_string_append_printf(part, " lut " DELAYS " table=\"%s\"", code_value(call, "table_values")->text);
    return analog_recipe_follow(call, "", part->str);
}

/* The last value of an array serves the ports that have none. */
static const char *array_text(const CodeCall *call, const char *name, guint k) {
    const GArray *array = code_value(call, name)->array;
    return number_text(call->line->arena, g_array_index(array, double, MIN(k, array->len - 1)));
}

/* The outputs' tables follow each other in one text. */
static bool with_tables(const CodeCall *call) {
    enum { MOST_INPUTS = 16 };
    const char *table = code_value(call, "table_values")->text;
    const size_t length = (size_t)1 << MIN(port_count(call, "in"), MOST_INPUTS);
    g_autoptr(GString) parts = g_string_new("");
    for (guint k = 0; k < port_count(call, "in"); k++)
        g_string_append_printf(parts, "Xi%u late_%u in_%u buffer transport=1 rise=%s fall=%s\n", k, k, k,
                               array_text(call, "input_delay", k), array_text(call, "input_delay", k));
    for (guint k = 0; k < port_count(call, "out"); k++, table += strnlen(table, length)) {
        g_string_append_printf(parts, "Xo%u out_%u", k, k);
        write_inputs(call, "late", parts);
        g_string_append_printf(parts, " lut transport=1 rise=%s fall=%s table=\"%.*s\"\n",
                               array_text(call, "rise_delay", k), array_text(call, "fall_delay", k),
                               (int)length, table);
    }
    return analog_recipe_follow(call, "", parts->str);
}

static bool with_states(const CodeCall *call) {
    g_autoptr(GString) part = g_string_new("");
    g_string_printf(part,
                    "Xs clk reset state_machine rise={clk_delay} fall={clk_delay} transport=1 "
                    "start={reset_state} file=\"%s\"",
                    code_value(call, "state_file")->text);
    for (guint k = 0; k < port_count(call, "in"); k++)
        g_string_append_printf(part, " in%u=in_%u", k, k);
    for (guint k = 0; k < port_count(call, "out"); k++)
        g_string_append_printf(part, " out%u=out_%u", k, k);
    return analog_recipe_follow(call, "", part->str);
}

/* The row's first two parameters are the curve's arrays. */
static bool with_curve(const CodeCall *call) {
    g_autoptr(GString) text = g_string_new("");
    const CodeValue *arrays = ITEM(call->values, CodeValue, 0);
    return code_curve_write(call, arrays[0].name, arrays[1].name, text) &&
           analog_recipe_follow(call, text->str, "");
}

/* ---- Bridges ---- */

double logic_models_bridge_volts(const Scope *scope, const Scanner *line) {
    Binding *vcc = scope_param(scope, "vcc");
    const Expr *value = vcc ? scope_value(vcc, line) : NULL;
    const double volts = value ? netlist_constant(scope->netlist, value) : NAN;
    return volts > 0 ? volts : 3.3;
}

static bool check_bridge(const CodeCall *call, const char *analog) {
    EACH_ITEM (const CodePort, port, code_connection(call, analog)->ports)
        if (port->type != 'v')
            return scan_error(call->line, "a bridge to or from a current is not supported");
    return port_count(call, "in") == port_count(call, "out") ||
           scan_error(call->line, "it has %u inputs but %u outputs; a bridge has as many of each",
                      port_count(call, "in"), port_count(call, "out"));
}

/* Thresholds the wrong way round mean hysteresis. A voltage that is right on a threshold has a known level.
 */
static bool with_adcs(const CodeCall *call) {
    g_autoptr(GString) parts = g_string_new("");
    for (guint k = 0; k < port_count(call, "in"); k++)
        g_string_append_printf(parts,
                               "X%u out_%u in_%u_p in_%u_n adc low={min(in_low,in_high)+margin} "
                               "high={max(in_low,in_high)-margin} hysteresis={in_low>in_high} " DELAYS "\n",
                               k, k, k, k);
    return check_bridge(call, "in") &&
           analog_recipe_follow(call, "margin={1u*abs(in_high-in_low)}", parts->str);
}

/* Schematics tie an output that is not wanted to ground. */
static bool is_shorted(const CodeCall *call, const CodePort *port) {
    return port->plus && same_name(scope_node(call->scope, port->plus), scope_node(call->scope, port->minus));
}

/* With both levels given and no other, an unknown input is halfway. */
static bool with_dacs(const CodeCall *call) {
    const bool is_halfway = code_value(call, "out_low")->is_given && code_value(call, "out_high")->is_given &&
                            !code_value(call, "out_undef")->is_given;
    const GArray *outputs = code_connection(call, "out")->ports;
    g_autoptr(GString) parts = g_string_new("");
    for (guint k = 0; k < outputs->len; k++)
        if (!is_shorted(call, ITEM(outputs, CodePort, k)))
            g_string_append_printf(
                parts,
                "X%u out_%u_p in_%u out_%u_n dac low={out_low} high={out_high} rise={t_rise} "
                "fall={t_fall} tristate=0 %s\n",
                k, k, k, k, is_halfway ? "" : "unknown={out_undef}");
    return check_bridge(call, "out") && analog_recipe_follow(call, "", parts->str);
}

/* ---- Real-valued nodes ---- */

/* Such a node holds the sum of the outputs on it, so each of them is a current into the node's one ohm. The
 * recipe defines `value`. */
static bool with_real_output(const CodeCall *call) {
    const char *node = scope_node(call->scope, ITEM(code_connection(call, "out")->ports, CodePort, 0)->plus);
    const bool is_first = g_hash_table_add(call->scope->netlist->real_nodes, (char *)node);
    return analog_recipe_follow(
        call, "", is_first ? "Bout out_n out_p i={value}\nRsum out_p out_n 1" : "Bout out_n out_p i={value}");
}

#define DELAY_PARAMS "rise_delay=1n fall_delay=1n inertial_delay=0"
#define BIT_CONNECTIONS " <set?:d <reset?:d >out?:d >nout?:d"
#define BIT_PARAMS " set_delay=1n reset_delay=1n ic=0 rise_delay=1n fall_delay=1n"
/* The delay of a cause adds to that of the output. */
#define AFTER(prefix, cause) " " prefix "rise={" cause "+rise_delay} " prefix "fall={" cause "+fall_delay}"
#define BIT(pins, part, clock_delay)                                                                         \
    "\nXb out nout " pins " set reset " part " ic={ic} transport=1" AFTER("", clock_delay)                   \
        AFTER("set_", "set_delay") AFTER("reset_", "reset_delay")

const CodeModel logic_models[] = {
    {"d_and d_nand d_or d_nor d_xor d_xnor", "<in[]:d >out:d", DELAY_PARAMS, with_gate, ""},
    {"d_buffer", "<in:d >out:d", DELAY_PARAMS, plainly, "\nXg out in buffer " DELAYS},
    {"d_inverter", "<in:d >out:d", DELAY_PARAMS, plainly, "\nXg out in not " DELAYS},
    {"d_tristate", "<in:d <enable:d >out:d", "delay=1n inertial_delay=0", plainly,
     "rise_delay={delay} fall_delay={delay}\nXg out in enable tristate faint=1 " DELAYS},
    {"d_open_c", "<in:d >out:d", "open_delay=1n fall_delay=1n inertial_delay=0", plainly,
     "rise_delay={open_delay}\nXg out in buffer opendrain=1 faint=1 " DELAYS},
    {"d_open_e", "<in:d >out:d", "rise_delay=1n open_delay=1n inertial_delay=0", plainly,
     "fall_delay={open_delay}\nXg out in buffer opensource=1 faint=1 " DELAYS},
    {"d_pullup", ">out:d", "", plainly, "\nXg out logic_level value=1 weak=1"},
    {"d_pulldown", ">out:d", "", plainly, "\nXg out logic_level value=0 weak=1"},
    {"d_lut", "<in[]:d >out:d", DELAY_PARAMS " table_values$", with_table, ""},
    {"d_genlut", "<in[]:d >out[]:d", "rise_delay[]=1n fall_delay[]=1n input_delay[]=0 table_values$",
     with_tables, ""},
    {"d_dff", "<data:d <clk:d" BIT_CONNECTIONS, "clk_delay=1n" BIT_PARAMS, plainly,
     BIT("clk data", "dff", "clk_delay")},
    {"d_tff", "<t:d <clk:d" BIT_CONNECTIONS, "clk_delay=1n" BIT_PARAMS, plainly,
     BIT("clk t", "tff", "clk_delay")},
    {"d_jkff", "<j:d <k:d <clk:d" BIT_CONNECTIONS, "clk_delay=1n" BIT_PARAMS, plainly,
     BIT("clk j k", "jkff", "clk_delay")},
    {"d_srff", "<s:d <r:d <clk:d" BIT_CONNECTIONS, "clk_delay=1n" BIT_PARAMS, plainly,
     BIT("clk s r", "srff", "clk_delay")},
    {"d_dlatch", "<data:d <enable:d" BIT_CONNECTIONS, "data_delay=1n enable_delay=1n" BIT_PARAMS, plainly,
     BIT("enable data", "dlatch", "enable_delay") AFTER("data_", "data_delay")},
    {"d_srlatch", "<s:d <r:d <enable:d" BIT_CONNECTIONS, "sr_delay=1n enable_delay=1n" BIT_PARAMS, plainly,
     BIT("enable s r", "srlatch", "enable_delay") AFTER("data_", "sr_delay")},
    /* It counts from 1, where the part counts from 0. */
    {"d_fdiv", "<freq_in:d >freq_out:d", "div_factor=2 high_cycles=1 i_count=0 " DELAY_PARAMS, plainly,
     "\nXd freq_out freq_in clock_divider n={div_factor} high={high_cycles} "
     "ic={i_count+div_factor-1} " DELAYS},
    {"d_state", "<in[]?:d <clk:d <reset?:d >out[]:d",
     "clk_delay=1n reset_delay=1n reset_state=0 state_file$=\"state.txt\"", with_states, ""},
    {"d_source", ">out[]:d", "input_file$=\"source.txt\"", file_source_build_logic, ""},
    {"d_osc", "<cntl_in >out:d", "cntl_array[] freq_array[] duty_cycle=0.5 init_phase=0 " DELAY_PARAMS,
     with_curve,
     "turns={init_phase/360}\nXo out vco freq={max(curve(cntl_in),0)} duty={duty_cycle} "
     "phase={turns-floor(turns)}"},
    {"d_pwm", "<cntl_in >out:d", "cntl_array[] dc_array[] frequency=1meg init_phase=0 " DELAY_PARAMS,
     with_curve,
     "cycles={frequency*time+init_phase/360}\nBy y 0 "
     "v={cycles-floor(cycles)>1-limit(curve(cntl_in),0.01,0.99)}\n"
     "Xo out y adc low=0.5"},
    {"adc_bridge", "<in[] >out[]:d", "in_low=0.1 in_high=0.9 " DELAY_PARAMS, with_adcs, ""},
    {"dac_bridge", "<in[]:d >out[]", "out_low=0 out_high=1 out_undef=0.5 t_rise=1n t_fall=1n", with_dacs, ""},
    {"d_to_real", "<in:d <enable?:d >out", "zero=0 one=1 delay=1n", with_real_output,
     "value={v(y)*(has_enable ? v(on) : 1)}\nXi late in buffer transport=1 rise={delay} fall={delay}\n"
     "Xe may enable buffer transport=1 rise={delay} fall={delay}\n"
     "Xy y late dac low={zero} high={one} tristate=0\nXo on may dac high=1 unknown=0 tristate=0"},
    {"real_gain", "<in >out", "in_offset=0 gain=1 out_offset=0 delay=1n ic=0", with_real_output,
     "value={gain*(in+in_offset)+out_offset}"},
    {"real_delay", "<in <clk:d >out", "delay=1n", with_real_output,
     "value={v(y)}\nXy y clk clocked_sample x={in} delay={delay}"},
    {"real_to_v", "<in >out", "gain=1 transition_time=1n", plainly, "to_out={gain*in}"},
    {0},
};
