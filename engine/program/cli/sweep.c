/* gyrator sweep and gyrator merge */
#include "program/cli/sweep.h"

#include "program/common/page.h"
#include "program/sweep/sweep_summary.h"

#include <inttypes.h>

enum { USUAL_RANDOM_RUNS = 100, MOST_SHARDS = G_MAXUINT16 };
static const double MOST_RUNS = 1e9;

static char *folder, *shard_text, *find;
static gint64 repeats, seed = 1;
static int jobs, slurm;
static double timeout;

static const GOptionEntry options[] = {
    {"out", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder for the results; a sweep in it is resumed",
     "DIR"},
    {"runs", 0, 0, G_OPTION_ARG_INT64, &repeats, "Runs at each step; 1 with .step, and else 100", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Of the random values; 1 unless given", "S"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, "Run this many at once; one for each core unless given", "J"},
    {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &timeout, "Give a run up after this many seconds", "T"},
    {"shard", 0, 0, G_OPTION_ARG_STRING, &shard_text, "Make only every Nth run, from the Kth", "K/N"},
    {"slurm", 0, 0, G_OPTION_ARG_INT, &slurm, "Submit N shards to Slurm, and their merge", "N"},
    {"find", 0, 0, G_OPTION_ARG_FILENAME, &find, "Bisect for the value at which it starts to fail",
     "PARAM=LOW:HIGH"},
    G_OPTION_ENTRY_NULL};

/* Of the bytes of every file that it reads. */
static json_t *fingerprint(const gyr_sim *sim) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t k = 0; gyr_sim_input_file(sim, k); k++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        if (g_file_test(gyr_sim_input_file(sim, k), G_FILE_TEST_IS_REGULAR) &&
            g_file_get_contents(gyr_sim_input_file(sim, k), &bytes, &size, NULL))
            g_checksum_update(sum, (const guchar *)bytes, (gssize)size + 1);
    }
    return json_string(g_checksum_get_string(sum));
}

static void append_argument(GString *line, const char *option, const char *value) {
    g_autofree char *quoted = g_shell_quote(value);
    const bool is_plain = g_regex_match_simple("\\A[\\w./=+-]+\\z", value, G_REGEX_RAW, 0);
    g_string_append_printf(line, "%s%s", option, is_plain ? value : quoted);
}

/* What `gyrator run` needs to read the same netlist, quoted for a shell. */
static json_t *arguments_of(const Arguments *arguments) {
    g_autoptr(GString) line = g_string_new("");
    append_argument(line, "", arguments->operands[0]);
    for (char **setting = arguments->settings; setting && *setting; setting++)
        append_argument(line, " --set ", *setting);
    for (char **plugins = arguments->plugin_folders; plugins && *plugins; plugins++)
        append_argument(line, " --plugins ", *plugins);
    return json_text(line->str);
}

static json_t *plan_of(const Sweep *sweep, gyr_sim *sim) {
    uint64_t steps = gyr_sim_step_count(sim), each = sweep->repeats ? sweep->repeats
                                                     : steps        ? 1
                                                                    : USUAL_RANDOM_RUNS;
    if (!(steps || gyr_sim_draw_count(sim) || sweep->repeats ||
          complain(
              "nothing varies in this netlist; add a .step line, or a value such as {gauss(10, 0.05, 3)}")) ||
        !((double)MAX(steps, 1) * (double)each <= MOST_RUNS ||
          complain("that passes the limit of %g runs", MOST_RUNS)))
        return NULL;
    json_t *settings = json_array(), *varied = json_array(), *measured = json_array();
    for (char **setting = sweep->arguments.settings; setting && *setting; setting++)
        json_array_append_new(settings, json_text(*setting));
    for (size_t k = 0; gyr_sim_varied(sim, k); k++)
        json_array_append_new(varied, json_text(gyr_sim_varied(sim, k)->name));
    for (size_t k = 0; gyr_sim_measurement(sim, k); k++)
        json_array_append_new(measured, json_text(gyr_sim_measurement(sim, k)->name));
    return json_pack("{so so so sI sI so so sb so so so so}", "title", json_text(gyr_sim_title(sim)), "deck",
                     fingerprint(sim), "settings", settings, "seed", (json_int_t)sweep->seed, "runs",
                     (json_int_t)(MAX(steps, 1) * each), "varied", varied, "measured", measured, "random",
                     gyr_sim_draw_count(sim) > 0, "units", json_measurement_units(sim), "varied_units",
                     json_varied_units(sim), "limits", json_limits(sim), "arguments",
                     arguments_of(&sweep->arguments));
}

static bool read_shard(Shard *shard) {
    g_auto(GStrv) words = g_strsplit(shard_text ? shard_text : "1/1", "/", 0);
    guint64 index = 0, count = 0;
    bool ok = g_strv_length(words) == 2 &&
              g_ascii_string_to_unsigned(words[1], 10, 1, MOST_SHARDS, &count, NULL) &&
              g_ascii_string_to_unsigned(words[0], 10, 1, count, &index, NULL);
    *shard = (Shard){index, count};
    return ok || complain("write --shard K/N, with K from 1 to N, and N at most %d", MOST_SHARDS);
}

static int merge(const char *path, const json_t *plan) {
    return sweep_folder_merge(path, plan) ? sweep_summarise(path, plan) : GYR_BAD_INPUT;
}

static int run(const gyr_catalogue *catalogue, const Arguments *arguments) {
    Sweep sweep = {catalogue, *arguments, folder, (uint64_t)seed, (uint64_t)repeats, jobs, timeout};
    Shard shard;
    if (!read_shard(&shard) ||
        !((repeats >= 0 && jobs >= 0 && timeout >= 0) ||
          complain("--runs, --jobs and --timeout cannot be negative")) ||
        !((slurm >= 0 && slurm <= MOST_SHARDS && !(slurm && shard_text)) ||
          complain("--slurm takes from 1 to %d shards, and no --shard", MOST_SHARDS)) ||
        !(folder || find || complain("say where the results go, with --out DIR")))
        return GYR_BAD_INPUT;
    if (find)
        return sweep_find(&sweep, find);
    sweep.arguments.threads = arguments->threads ? arguments->threads : 1;
    gyr_sim *sim = open_netlist(catalogue, arguments, arguments->operands[0], &stderr_listener, true);
    sweep.plan = sim ? plan_of(&sweep, sim) : NULL;
    gyr_sim_close(sim);
    int status = !sweep.plan || !sweep_folder_claim(folder, sweep.plan) ? GYR_BAD_INPUT
                 : slurm                                                ? sweep_submit(&sweep, slurm)
                 : !sweep_run_shard(&sweep, shard)                      ? GYR_CANNOT_GO_ON
                 : shard.count == 1                                     ? merge(folder, sweep.plan)
                                                                        : GYR_OK;
    json_decref(sweep.plan);
    return status;
}

static int run_merge(const gyr_catalogue *catalogue, const Arguments *arguments) {
    json_t *plan = sweep_folder_plan(arguments->operands[0]);
    int status = plan ? merge(arguments->operands[0], plan) : GYR_BAD_INPUT;
    (void)catalogue;
    json_decref(plan);
    return status;
}

const Command sweep_command = {
    "sweep", "FILE", "Make the runs of a netlist with .step lines or random values", 1, 1, true,
    options, run};
const Command merge_command = {"merge", "DIR",    "Join the shards of a sweep, and sum it up", 1, 1, false,
                               NULL,    run_merge};
