/* What the commands share. Each returns the exit status. */
#pragma once

#include "program/cli/types.h"
#include "program/common/complaint.h"

#include <stdio.h>

/* Options that more than one command takes. */
typedef struct {
    char **plugin_folders, **settings;
    int threads;
    char **operands;
} Arguments;

typedef struct {
    const char *name, *operands, *summary;
    int fewest_operands, most_operands;
    bool simulates;              /* it takes --set and --threads */
    const GOptionEntry *options; /* its own, or null */
    int (*run)(const gyr_catalogue *catalogue, const Arguments *arguments);
    bool loads_on_demand; /* it lists no parts, and opens its netlists on one thread */
} Command;

extern const Command run_command, test_command, parts_command, check_command, new_command, symbols_command,
    live_command, sweep_command, merge_command, fit_command, fmu_command;

/* Prints messages on stderr. */
extern const gyr_listener stderr_listener;

/* With `draws` the random functions vary. */
gyr_sim *open_netlist(const gyr_catalogue *catalogue, const Arguments *arguments, const char *path,
                      const gyr_listener *listener, bool draws);

/* Prints `name = value` for each measurement of a run that ended with this status. */
void print_measured(const gyr_sim *sim, gyr_status status);

/* Reads NAME=LOW:HIGH, with two numbers that differ. Returns the name, which must be freed, or null. */
char *read_range(const gyr_catalogue *catalogue, const char *range, double end[2]);

/* The folder that holds this program. Free it. */
char *program_folder(void);

/* Makes Ctrl-C and SIGTERM ask for a stop, and turns the signals of a failed write into errors. */
void handle_signals(void);

/* Whether Ctrl-C has been pressed. A second press ends the program at once. */
bool interrupted(void);
