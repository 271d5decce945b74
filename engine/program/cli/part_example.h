/* The lines of a netlist that make a working part. */
#pragma once

#include <gyrator/gyrator.h>

/* An X line, or for a part with a SPICE letter that line and any .model that it needs. Each ends with a
 * newline. The caller frees the text. */
char *part_example(const gyr_device *type);
