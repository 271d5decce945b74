/* Which sliders and keys a live run has. */
#pragma once

#include <glib.h>
#include <gyrator/gyrator.h>

typedef struct {
    double value; /* NaN where there is none */
    bool is_open; /* the value itself is refused */
} Limit;

typedef struct {
    gyr_control given; /* a slider's ends are narrowed to what the parts will take */
    const char *unit;
    int32_t signal;  /* that shows a parameter which follows time or signals; else −1 */
    bool is_clipped; /* the parts refuse some of the range on its .slider line */
    Limit limits[2]; /* that they set within that range, below and above */
} Control;

/* Opens the netlist so that its controls can be set, and lists them as Control. If it has no .slider or
 * .key line, its .params and the parts' commands get sliders. Null after an error. */
gyr_sim *live_controls_open(const gyr_catalogue *catalogue, gyr_sim_options options, GArray *controls);
