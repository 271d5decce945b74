/* A gate that runs a list of steps, for PSpice's LOGICEXP and PINDLY. Unlike a network of gates it has no
 * glitch between one delta cycle and the next, and it can choose its delay by what has just changed.
 *
 * Each step is a word and two numbers. Its result is a level, which later steps name by the step's place. */
#include "delays.h"

#include <stdlib.h>
#include <string.h>

enum { OUT, FIRST_INPUT, MOST_INPUTS = 31 };
enum { STEPS = DELAY_PARAMS, NUMBERS };

typedef enum {
    PIN, /* the level of input a */
    CHANGED,
    ROSE,
    FELL,  /* whether input a has done so in the last b seconds */
    LEVEL, /* the level a */
    FROM,
    TO,     /* whether the output is leaving, or going to, the level a */
    NOT,    /* of step a */
    DRIVE,  /* the output takes the level of step a */
    ENABLE, /* it floats while step a is low */
    DELAY,  /* it takes b seconds if step a is high; the first such step counts */
    AND,
    OR,
    XOR,
    SAME, /* of steps a and b */
    OPERATIONS
} Operation;

static const char *const words[OPERATIONS] = {"pin",   "changed", "rose", "fell",  "level",
                                              "from",  "to",      "not",  "drive", "enable",
                                              "delay", "and",     "or",   "xor",   "same"};

#define IN(n) OPTIONAL_INPUT("in" #n)
static const gyr_pin pins[] = {OUTPUT("out"), IN(0),  IN(1),  IN(2),  IN(3),  IN(4),  IN(5),  IN(6),
                               IN(7),         IN(8),  IN(9),  IN(10), IN(11), IN(12), IN(13), IN(14),
                               IN(15),        IN(16), IN(17), IN(18), IN(19), IN(20), IN(21), IN(22),
                               IN(23),        IN(24), IN(25), IN(26), IN(27), IN(28), IN(29), IN(30)};
static const gyr_param params[] = {
    DELAY_PARAM_ROWS,
    [STEPS] = {"steps", "", "a word for each step", .flags = GYR_REQUIRED, .type = GYR_TEXT},
    [NUMBERS] = {"operands", "", "two numbers for each step", .flags = GYR_REQUIRED, .type = GYR_LIST},
};

typedef struct {
    Operation operation;
    int32_t a;
    double b;
} Step;

typedef struct {
    Step *steps;
    int32_t *results; /* scratch */
    int32_t count;
    uint32_t watched; /* a bit for each input whose changes are asked about */
} Program;

typedef struct {
    double changed_at[MOST_INPUTS];
    int32_t level[MOST_INPUTS], output;
} History;

static bool is_index(double number, int32_t count) {
    return number >= 0 && number < count && number == floor(number);
}

static bool read_step(Program *program, const char *word, size_t length, const double *operands) {
    Operation operation = 0;
    while (operation < OPERATIONS &&
           (strlen(words[operation]) != length || strncmp(words[operation], word, length) != 0))
        operation++;
    const int32_t choices = operation <= FELL ? MOST_INPUTS
                            : operation <= TO ? GYR_FLOATING + 1
                                              : program->count;
    if (operation == OPERATIONS || !is_index(operands[0], choices) ||
        !(operation >= AND ? is_index(operands[1], program->count) : operands[1] >= 0))
        return false;
    const Step step = program->steps[program->count++] = (Step){operation, (int32_t)operands[0], operands[1]};
    if (operation >= CHANGED && operation <= FELL)
        program->watched |= 1U << step.a;
    return true;
}

static void setup(gyr_part *part) {
    Program *program = part->work;
    const gyr_argument *operands = part->given[NUMBERS];
    const size_t count = operands->count / 2;
    *program = (Program){gyr_allocate(part, (count + 1) * sizeof(Step)),
                         gyr_allocate(part, (count + 1) * sizeof(int32_t))};
    const char *word = part->given[STEPS]->text;
    while (*(word += strspn(word, " ")) && (size_t)program->count < count &&
           read_step(program, word, strcspn(word, " "), operands->list + 2 * (size_t)program->count))
        word += strcspn(word, " ");
    if (*word || 2 * (uint32_t)program->count != operands->count)
        gyr_refuse(part, "its step %d must be a known word with two operands, which name no later step",
                   program->count);
    use_delays(part, OUT);
}

static void reset(gyr_part *part) {
    History *history = part->state;
    *history = (History){.output = GYR_UNKNOWN};
    for (int k = 0; k < MOST_INPUTS; k++)
        history->changed_at[k] = -INFINITY;
}

/* `deciding` is the level that settles it whatever the other input is. */
static int32_t combined(int32_t a, int32_t b, int32_t deciding) {
    return a == deciding || b == deciding       ? deciding
           : gyr_is_known(a) && gyr_is_known(b) ? !deciding
                                                : GYR_UNKNOWN;
}

static int32_t result_of(const gyr_part *part, Step step, int32_t target) {
    const History *history = part->state;
    const int32_t *results = ((const Program *)part->work)->results,
                  a = step.operation >= NOT ? results[step.a] : 0,
                  b = step.operation >= AND ? results[(int32_t)step.b] : 0;
    switch (step.operation) {
    case PIN: return gyr_level(part, FIRST_INPUT + step.a);
    case CHANGED:
    case ROSE:
    case FELL:
        return history->changed_at[step.a] + step.b >= part->now->time &&
               (step.operation == CHANGED || history->level[step.a] == (step.operation == ROSE));
    case LEVEL: return step.a;
    case FROM: return history->output == step.a;
    case TO: return target == step.a;
    case NOT: return gyr_is_known(a) ? !a : GYR_UNKNOWN;
    case AND: return combined(a, b, GYR_LOW);
    case OR: return combined(a, b, GYR_HIGH);
    case XOR: return gyr_is_known(a) && gyr_is_known(b) ? a != b : GYR_UNKNOWN;
    case SAME: return a == b;
    default: return gyr_is_known(a) ? a : GYR_UNKNOWN;
    }
}

/* Returns the level of the output, and the delay that it has on its way to `target`. */
static int32_t run(const gyr_part *part, int32_t target, double *delay) {
    const Program *program = part->work;
    int32_t level = GYR_UNKNOWN, enable = GYR_HIGH;
    *delay = NAN;
    for (int32_t k = 0; k < program->count; k++) {
        const Step step = program->steps[k];
        const int32_t result = program->results[k] = result_of(part, step, target);
        level = step.operation == DRIVE ? result : level;
        enable = step.operation == ENABLE ? result : enable;
        if (step.operation == DELAY && result == GYR_HIGH && isnan(*delay))
            *delay = step.b;
    }
    return enable == GYR_HIGH ? level : enable == GYR_LOW ? GYR_FLOATING : GYR_UNKNOWN;
}

static void on_logic(gyr_part *part) {
    const Program *program = part->work;
    History *history = part->state;
    for (int k = 0; program->watched >> k; k++) {
        const int32_t level = (program->watched >> k) & 1U ? gyr_level(part, FIRST_INPUT + k) : GYR_LOW;
        if (level != history->level[k] && !gyr_logic_is_starting(part))
            history->changed_at[k] = part->now->time;
        history->level[k] = level;
    }
    double delay = NAN;
    const int32_t level = run(part, history->output, &delay);
    if (level == history->output)
        return;
    run(part, level, &delay);
    gyr_drive(part, OUT, level, isnan(delay) ? delay_to(part, level) : delay);
    history->output = level;
}

static void declare(gyr_part *part) {
    for (int k = 0; k < MOST_INPUTS; k++)
        if ((((const Program *)part->work)->watched >> k) & 1U)
            GYR_DECLARE(part, GYR_INSTANT, ((History *)part->state)->changed_at[k]);
}

const gyr_device logic_program = {
    .size = sizeof(gyr_device),
    .name = "logic_program",
    .help = "Gate that runs a list of steps; PSpice's LOGICEXP and PINDLY are built from it",
    .example = "steps=\"pin not drive\" operands=(0 0 0 0 1 0)",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Program),
    .state_size = sizeof(History),
    .declare = declare,
    .setup = setup,
    .reset = reset,
    .on_logic = on_logic,
};
