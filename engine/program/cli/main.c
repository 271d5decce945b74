/* The command line, a client of the embedding library. */
#include "program/cli/command.h"
#include "program/cli/words.h"

#include <poll.h>
#include <string.h>

static const Command *const commands[] = {&run_command,   &test_command,    &live_command,  &sweep_command,
                                          &merge_command, &fit_command,     &parts_command, &new_command,
                                          &check_command, &symbols_command, &fmu_command};

static int usage(FILE *file, int status) {
    fputs("Gyrator simulates a SPICE circuit together with the mechanism that it drives.\n\n", file);
    for (size_t k = 0; k < G_N_ELEMENTS(commands); k++)
        fprintf(file, "  gyrator %-7s %-10s %s\n", commands[k]->name, commands[k]->operands,
                commands[k]->summary);
    fputs(
        "\n`gyrator COMMAND --help` lists a command's options, and `gyrator --version` gives the version.\n",
        file);
    return status;
}

static bool parse(const Command *command, char **words, Arguments *arguments) {
    const GOptionEntry shared[] = {{"plugins", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->plugin_folders,
                                    "Also load the plugins in this folder", "DIR"},
                                   {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                    &arguments->operands, NULL, command->operands},
                                   G_OPTION_ENTRY_NULL};
    const GOptionEntry simulating[] = {{"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->settings,
                                        "Override a .param or a PART.PARAM", "NAME=VALUE"},
                                       {"threads", 0, 0, G_OPTION_ARG_INT, &arguments->threads,
                                        "Run the mechanics inline, or on the physics thread", "1|2"},
                                       G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) copy = words_for_glib(words, (const GOptionEntry *[]){simulating, command->options, NULL});
    g_autofree char *name = g_strconcat("gyrator ", command->name, NULL);
    g_set_prgname(name);
    g_option_context_set_summary(context, command->summary);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    if (command->simulates)
        g_option_context_add_main_entries(context, simulating, NULL);
    g_option_context_add_main_entries(context, shared, NULL);
    bool parsed = g_option_context_parse_strv(context, &copy, &error);
    int count = arguments->operands ? (int)g_strv_length(arguments->operands) : 0;
    if (!parsed)
        fprintf(stderr, "gyrator: error: %s; see `%s --help`\n", error->message, name);
    else if (arguments->threads < 0 || arguments->threads > 2)
        fputs("gyrator: error: --threads must be 1 or 2\n", stderr);
    else if (count < command->fewest_operands || count > command->most_operands)
        fprintf(stderr, "gyrator: error: write `%s %s`\n", name, command->operands);
    else
        return true;
    return false;
}

/* A reader such as `head` or `grep -q` closes the pipe once it has all that it wants, which is no error. */
static bool has_lost_its_reader(FILE *file) {
    struct pollfd watched = {fileno(file)};
    return poll(&watched, 1, 0) == 1 && (watched.revents & (POLLERR | POLLHUP));
}

static int execute(const Command *command, char **words) {
    Arguments arguments = {0};
    /* It stays open, since unloading the plugins one by one takes longer than exiting with them. */
    static gyr_catalogue *volatile catalogue;
    catalogue = parse(command, words, &arguments)
                    ? (command->loads_on_demand ? gyr_catalogue_open_on_demand : gyr_catalogue_open)(
                          (const char *const *)arguments.plugin_folders, &stderr_listener)
                    : NULL;
    int status = catalogue ? command->run(catalogue, &arguments) : GYR_BAD_INPUT;

    g_strfreev(arguments.plugin_folders);
    g_strfreev(arguments.settings);
    g_strfreev(arguments.operands);
    const char *failure = flush_failure(stdout);
    if (!failure || has_lost_its_reader(stdout))
        return status;
    complain("cannot write the results: %s", failure);
    return GYR_CANNOT_GO_ON;
}

/* GLib would abort. Nothing more can be allocated, so this only says why. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *user) {
    if (!strstr(message, "allocat")) {
        g_log_default_handler(domain, level, message, user);
        return;
    }
    fputs("gyrator: error: out of memory\n", stderr);
    _Exit(GYR_CANNOT_GO_ON);
}

int main(int count, char **words) {
    if (count < 2)
        return usage(stderr, GYR_BAD_INPUT);
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0 || strcmp(words[1], "help") == 0)
        return usage(stdout, GYR_OK);
    if (strcmp(words[1], "--version") == 0)
        return printf("gyrator %s\n", gyr_version()) < 0;
    handle_signals();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_glib_error,
                      NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(commands); k++)
        if (strcmp(words[1], commands[k]->name) == 0)
            return execute(commands[k], words + 1);
    fprintf(stderr, "gyrator: error: there is no command '%s'\n\n", words[1]);
    return usage(stderr, GYR_BAD_INPUT);
}
