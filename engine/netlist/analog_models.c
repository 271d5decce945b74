#include "netlist/analog_models.h"

#include "netlist/analog_recipe.h"
#include "netlist/file_sources.h"
#include "netlist/number.h"

#include <string.h>

static bool plainly(const CodeCall *call) {
    return analog_recipe_follow(call, "", "");
}

/* ---- Vectors of inputs ---- */

/* An array with one value serves every input. */
static double array_item(const GArray *array, guint k) {
    return g_array_index(array, double, MIN(k, array->len - 1));
}

static bool combine(const CodeCall *call, char operation) {
    Arena *arena = call->line->arena;
    const GArray *offsets = code_value(call, "in_offset")->array, *gains = code_value(call, "in_gain")->array;
    guint count = code_connection(call, "in")->ports->len;
    if ((offsets->len != 1 && offsets->len < count) || (gains->len != 1 && gains->len < count))
        return scan_error(call->line, "in_gain and in_offset need a value for each of its %u inputs", count);
    g_autoptr(GString) text = g_string_new("all={");
    for (guint k = 0; k < count; k++)
        g_string_append_printf(text, "%s*(in_%u+%s)%c", number_text(arena, array_item(gains, k)), k,
                               number_text(arena, array_item(offsets, k)), k + 1 < count ? operation : '}');
    return analog_recipe_follow(call, text->str, "");
}

static bool with_sum(const CodeCall *call) {
    return combine(call, '+');
}

static bool with_product(const CodeCall *call) {
    return combine(call, '*');
}

/* ---- Curves through points ---- */

/* So many points lie too close together for their rounding to show, and would make too deep an expression. */
enum { MOST_ROUNDED_POINTS = 200 };

static void write_roundings(const CodeCall *call, const double *x, const double *y, guint count,
                            bool is_level, GString *text) {
    Arena *arena = call->line->arena;
    double domain = code_number(call, "input_domain");
    bool is_fraction = code_number(call, "fraction") != 0;
    for (guint k = !is_level; domain > 0 && count <= MOST_ROUNDED_POINTS && k + !is_level < count; k++) {
        double before = k > 0 ? x[k] - x[k - 1] : INFINITY,
               after = k + 1 < count ? x[k + 1] - x[k] : INFINITY;
        double bend = (y[MIN(k + 1, count - 1)] - y[k]) / after - (y[k] - y[k - (k > 0)]) / before;
        g_string_append_printf(text, "+%s*rounding(x-%s,%s)", number_text(arena, bend),
                               number_text(arena, x[k]),
                               number_text(arena, is_fraction ? domain * fmin(before, after) : domain));
    }
}

bool code_curve_write(const CodeCall *call, const char *x_name, const char *y_name, GString *text) {
    Arena *arena = call->line->arena;
    const GArray *xs = code_value(call, x_name)->array, *ys = code_value(call, y_name)->array;
    const double *x = ITEM(xs, double, 0), *y = ITEM(ys, double, 0);
    bool rises = xs->len == ys->len && xs->len > 1,
         is_level = code_value(call, "limit") && code_number(call, "limit") != 0;
    for (guint k = 1; k < xs->len; k++)
        rises &= x[k] > x[k - 1];
    if (!rises)
        return scan_error(&call->model->body, "%s must rise, and have as many values as %s: two or more",
                          x_name, y_name);
    g_string_append(text, is_level ? " curve(x)={table(x" : " curve(x)={pwl(x");
    for (guint k = 0; k < xs->len; k++)
        g_string_append_printf(text, ",%s,%s", number_text(arena, x[k]), number_text(arena, y[k]));
    g_string_append_c(text, ')');
    if (code_value(call, "input_domain"))
        write_roundings(call, x, y, xs->len, is_level, text);
    g_string_append_c(text, '}');
    return report_ok(call->line->report);
}

/* The row's first two parameters are the curve's arrays. */
static bool with_curve(const CodeCall *call) {
    g_autoptr(GString) text = g_string_new("");
    const CodeValue *arrays = ITEM(call->values, CodeValue, 0);
    return code_curve_write(call, arrays[0].name, arrays[1].name, text) &&
           analog_recipe_follow(call, text->str, "");
}

static bool with_core_curve(const CodeCall *call) {
    return code_number(call, "mode") == 1
               ? with_curve(call)
               : scan_error(call->line, "the hysteresis mode of XSPICE's core is not supported");
}

/* ---- Others ---- */

static bool with_fixed_delay(const CodeCall *call) {
    return code_number(call, "has_delay_cnt") == 0
               ? plainly(call)
               : scan_error(call->line,
                            "XSPICE's delay with has_delay_cnt is not supported; give it a constant delay");
}

/* The arrays run from the highest power down, and s counts in units of denormalized_freq. */
static bool with_transfer_function(const CodeCall *call) {
    static const char *const lists[][2] = {{"num_coeff", "num"}, {"den_coeff", "den"}, {"int_ic", "start"}};
    g_autoptr(GString) part =
        g_string_new("Xh y transfer_function x={gain*(in+in_offset)} omega={denormalized_freq}");
    for (size_t k = 0; k < G_N_ELEMENTS(lists); k++) {
        const GArray *array = code_value(call, lists[k][0])->array;
        g_string_append_printf(part, " %s=", lists[k][1]);
        for (guint j = array->len; j-- > 0;)
            g_string_append_printf(part, " %s",
                                   number_text(call->line->arena, g_array_index(array, double, j)));
    }
    return analog_recipe_follow(call, "", part->str);
}

/* One strike goes to each output in turn. */
static bool with_strikes(const CodeCall *call) {
    if (code_connection(call, "ctrl")->ports->len || code_value(call, "scaling")->is_given)
        return scan_error(call->line, "seegen with a control input or with scaling is not supported");
    guint count = code_connection(call, "out")->ports->len;
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "count=%u", count);
    for (guint k = 0; k < count; k++)
        g_string_append_printf(text, " to_out_%u={abs(turn-%u)<0.5 ? to_mon : 0}", k, k);
    return analog_recipe_follow(call, text->str, "");
}

#define VECTOR_PARAMS "in_offset[]=0 in_gain[]=1 out_gain=1 out_offset=0"
#define LIMITS "out_lower_limit=-1e12 out_upper_limit=1e12 limit_range=1u"
#define CURVE_PARAMS "x_array[] y_array[] input_domain=0.01 fraction=1 limit=0"
#define OSCILLATOR_PARAMS "cntl_array[]=[0 1] freq_array[]=[1k 2k] out_low=-1 out_high=1"
/* `cycles` counts from the start, `share` is how much of this one has passed, and `level` runs from 0 to 1.
 */
#define OSCILLATOR                                                                                           \
    "hertz={max(curve(cntl_in),0)} cycles={idt(hertz)} share={cycles-floor(cycles)} "                        \
    "to_out={out_low+(out_high-out_low)*level} "
#define SWITCH_PARAMS "cntl_off=0 cntl_on=1 log=1 r_off=1e12 r_on=1"
/* `closed` runs from 0 at cntl_off to 1 at cntl_on. */
#define SWITCH "least={max(r_on,1m)} closed={(cntl_in-cntl_off)/(cntl_on-cntl_off)} "

const CodeModel analog_models[] = {
    {"gain", "<in >out", "in_offset=0 gain=1 out_offset=0", plainly,
     "to_out={gain*(in+in_offset)+out_offset}"},
    {"summer", "<in[] >out", VECTOR_PARAMS, with_sum, "to_out={out_gain*all+out_offset}"},
    {"mult", "<in[] >out", VECTOR_PARAMS, with_product, "to_out={out_gain*all+out_offset}"},
    {"divide", "<num <den >out",
     "num_offset=0 num_gain=1 den_offset=0 den_gain=1 den_lower_limit=1e-10 den_domain=1e-16 fraction=0 "
     "out_gain=1 out_offset=0",
     plainly,
     "under={den_gain*(den+den_offset)} "
     "to_out={out_gain*num_gain*(num+num_offset)/(under<0 ? min(under,-den_lower_limit) : "
     "max(under,den_lower_limit))+out_offset}"},
    {"limit", "<in >out", "in_offset=0 gain=1 fraction=0 " LIMITS, plainly,
     "span={out_upper_limit-out_lower_limit} "
     "to_out={clamp(gain*(in+in_offset),out_lower_limit,out_upper_limit,min(span,1),limit_range*(fraction ? "
     "span : 1))}"},
    {"climit", "<in <cntl_upper <cntl_lower >out",
     "in_offset=0 gain=1 upper_delta=0 lower_delta=0 limit_range=1u fraction=0", plainly,
     "low={cntl_lower+lower_delta} high={cntl_upper-upper_delta} "
     "to_out={clamp(gain*(in+in_offset),low,high,fraction ? limit_range>1m ? 0 : 1e30 : "
     "1,limit_range*(fraction ? high-low : 1))}"},
    {"ilimit", "<in =pos_pwr?:g =neg_pwr?:g =out:g",
     "in_offset=0 gain=1 r_out_source=1 r_out_sink=1 i_limit_source=10m i_limit_sink=10m v_pwr_range=1u "
     "i_source_range=1n i_sink_range=1n r_out_domain=1n",
     plainly,
     "drop={out-clamp(gain*(in+in_offset),has_neg_pwr ? neg_pwr : -1e6,has_pos_pwr ? pos_pwr : "
     "1e6,1,v_pwr_range)} "
     "to_out={limit(max(drop,0)/r_out_sink+min(drop,0)/r_out_source,-i_limit_source,i_limit_sink)} "
     "to_pos_pwr={max(-to_out,0)} to_neg_pwr={min(-to_out,0)}"},
    {"pwl", "<in >out", CURVE_PARAMS, with_curve, "to_out={curve(in)}"},
    {"pwlts", ">out", CURVE_PARAMS, with_curve, "to_out={curve(time)}"},
    /* The node `high` remembers which end of the loop was passed last. */
    {"hyst", "<in >out",
     "in_low=0 in_high=1 hyst=0.1 out_lower_limit=0 out_upper_limit=1 input_domain=0.01 fraction=1", plainly,
     "r={input_domain*(fraction ? 1 : 1/(in_high-in_low))} "
     "along={(in-in_low+(v(high)>0.5 ? hyst : -hyst))/(in_high-in_low)} "
     "to_out={out_lower_limit+(out_upper_limit-out_lower_limit)*clamp(along,0,1,1,r)}\n"
     "Bhigh high 0 v={along>(v(high)>0.5 ? -r : 1+r)}"},
    {"int", "<in >out", "in_offset=0 gain=1 out_ic=0 " LIMITS, plainly,
     "to_out={idt(gain*(in+in_offset),out_ic,0,out_lower_limit,out_upper_limit)}"},
    {"d_dt", "<in >out", "out_offset=0 gain=1 " LIMITS, plainly,
     "to_out={clamp(gain*ddt(in)+out_offset,out_lower_limit,out_upper_limit,1,limit_range)}"},
    /* Below the limits the output lags by at most 10 µV. */
    {"slew", "<in >out", "rise_slope=1n fall_slope=1n range=0", plainly,
     "to_out={v(y)}\nBy y 0 "
     "v={idt(limit((in-v(y))*max(rise_slope,abs(fall_slope))/10u,-abs(fall_slope),rise_slope),in)}"},
    {"delay", "<in >out <cntrl?", "delay=0 buffer_size=0 has_delay_cnt=0 delmin=0 delmax=0", with_fixed_delay,
     "to_out={delay(in,delay)}"},
    {"s_xfer", "<in >out", "in_offset=0 gain=1 num_coeff[] den_coeff[] int_ic[]=0 denormalized_freq=1",
     with_transfer_function, "to_out={v(y)}"},
    {"sine", "<cntl_in >out", OSCILLATOR_PARAMS, with_curve, OSCILLATOR "level={(1+sin(2*pi*cycles))/2}"},
    {"triangle", "<cntl_in >out", OSCILLATOR_PARAMS " duty_cycle=0.5", with_curve,
     OSCILLATOR "level={share<duty_cycle ? share/duty_cycle : (1-share)/max(1-duty_cycle,1e-12)}"},
    {"square", "<cntl_in >out", OSCILLATOR_PARAMS " duty_cycle=0.5 rise_time=1n fall_time=1n", with_curve,
     OSCILLATOR
     "risen={(share-1+duty_cycle)/max(hertz*rise_time,1e-9)} fallen={share/max(hertz*fall_time,1e-9)} "
     "level={risen>0 ? (risen<1 ? risen : 1) : cycles>=1 && fallen<1 ? 1-fallen : 0}"},
    {"filesource", ">out[]",
     "timeoffset=0 timescale=1 timerelative=0 amplstep=0 amploffset[]=0 amplscale[]=1 "
     "file$=\"filesource.txt\"",
     file_source_build_analog, ""},
    {"oneshot", "<clk <cntl_in? <clear? >out",
     "cntl_array[]=[0 1] pw_array[]=[1u 0.9999999] clk_trig=0.5 pos_edge_trig=1 out_low=0 out_high=1 "
     "rise_time=1n rise_delay=1n fall_delay=1n fall_time=1n retrig=0",
     with_curve,
     "to_out={out_low+(out_high-out_low)*v(y)}\n"
     "Xy y one_shot trigger={pos_edge_trig ? clk-clk_trig : clk_trig-clk} clear={has_clear ? clear-clk_trig "
     ": 0} "
     "width={max(curve(cntl_in),0)+fall_delay} delay={rise_delay} rise={rise_time} fall={fall_time} "
     "retrigger={retrig}"},
    {"aswitch", "<cntl_in =out:gd", SWITCH_PARAMS " limit=0", plainly,
     SWITCH "part={limit ? limit(closed,0,1) : closed} "
            "to_out={out/max(log ? r_off*exp(part*ln(least/r_off)) : r_off+part*(least-r_off),1n)}"},
    {"pswitch", "=cntl_in:gd =out:gd", SWITCH_PARAMS " r_cntl_in=1e12", plainly,
     SWITCH
     "part={limit(closed,0,1)} to_cntl_in={cntl_in/r_cntl_in} "
     "to_out={out/(log ? r_off*exp(part*part*(3-2*part)*ln(least/r_off)) : r_off+part*(least-r_off))}"},
    {"potentiometer", "=r0:g =wiper:g =r1:g", "position=0.5 log=0 r=100k log_multiplier=1", plainly,
     "place={limit(position,1n,1-1n)} lower={log ? r/10**(place*log_multiplier) : r*place} "
     "to_r0={(r0-wiper)/lower} to_r1={(r1-wiper)/(r-lower)} to_wiper={-to_r0-to_r1}"},
    {"capacitor capacitoric", "=cap:hd", "c ic=0", plainly, "to_cap={idt(cap/c,ic)}"},
    {"inductor inductoric", "=ind:gd", "l ic=0", plainly, "to_ind={idt(ind/l,ic)}"},
    /* On the magnetic side a voltage is a magnetomotive force, and a current is a flux. */
    {"lcouple", "=l:hd =mmf_out:hd", "num_turns=1", plainly,
     "to_mmf_out={num_turns*l} to_l={-num_turns*ddt(mmf_out)}"},
    {"core", "=mc:gd", "h_array[]=0 b_array[]=0 area=1 length=1 input_domain=0.01 fraction=1 mode=1",
     with_core_curve, "to_mc={area*curve(mc/length)}"},
    /* 10.35 fC for each µm of depth and each MeV·cm²/mg. */
    {"seegen", "<ctrl? >mon? >out[]:i",
     "tfall=500p trise=20p tdelay=0 inull=0 tperiod let=10 cdepth=1 angle=0 perlim=1 ctrlthres=0.5 "
     "scaling[]=1",
     with_strikes,
     "size={inull ? inull : 10.35f*let*cdepth/cos(angle)/(tfall-trise)} nth={floor((time-tdelay)/tperiod)} "
     "age={max(time-tdelay-nth*tperiod,0)} turn={perlim ? nth : nth-count*floor((nth+0.5)/count)} "
     "to_mon={nth>-0.5 && turn<count-0.5 ? size*(exp(-age/tfall)-exp(-age/trise)) : 0}"},
    {0},
};
