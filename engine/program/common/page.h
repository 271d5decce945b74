/* Pages that need no network, and the JSON that goes into them. */
#pragma once

#include <glib.h>
#include <gyrator/gyrator.h>
#include <jansson.h>

/* One of the program's pages, with its scripts, its styles and the data in it. It takes the data. Null
 * after an error, if the build left the libraries out. */
GString *page_assemble(const char *name, json_t *data);
bool page_is_available(void);

/* Null for what JSON cannot hold. */
json_t *json_finite(double value);
json_t *json_numbers(const double *values, size_t count);
/* Bytes that are not UTF-8 are replaced. */
json_t *json_text(const char *bytes);
json_t *json_event(const gyr_event *event);
json_t *json_column(const gyr_column *column);
/* The unit of each measurement, by its name. */
json_t *json_measurement_units(const gyr_sim *sim);
/* The same for each stepped or random value. */
json_t *json_varied_units(gyr_sim *sim);
/* By the name of each measurement that has any: the tightest of its lower limits, and of its upper. */
json_t *json_limits(const gyr_sim *sim);
void json_append_printf(json_t *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
