/* The options rshunt, gshunt and cshunt: a resistor and a capacitor from every electrical node to ground. */
#pragma once

#include "netlist/netlist.h"

/* Adds them to the netlist's calls, unless their value is zero. Returns false after an error. */
bool shunts_add(Netlist *netlist, double siemens, double farads);
