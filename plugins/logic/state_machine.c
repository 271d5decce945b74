/* A Moore machine. Its table is a list of rows `[STATE OUTPUT…] INPUT… -> NEXT`, as in XSPICE's state files.
 * A row that has only inputs belongs to the state before it. */
#include "delays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INPUTS = 14, MOST_OUTPUTS = 16 };
enum {
    CLOCK,
    RESET,
    FIRST_INPUT,
    FIRST_OUTPUT = FIRST_INPUT + MOST_INPUTS,
    PINS = FIRST_OUTPUT + MOST_OUTPUTS
};
enum { TABLE = DELAY_PARAMS, FILE_NAME, START };

#define IN(n)                                                                                                \
    { "in" #n, GYR_LOGIC, GYR_PIN_OPTIONAL | GYR_PIN_NAMED }
#define OUT(n)                                                                                               \
    { "out" #n, GYR_LOGIC, GYR_PIN_OPTIONAL | GYR_PIN_NAMED | GYR_PIN_OUTPUT }
static const gyr_pin pins[PINS] = {INPUT("clock"), INPUT("reset"), IN(0),   IN(1),  IN(2),  IN(3),   IN(4),
                                   IN(5),          IN(6),          IN(7),   IN(8),  IN(9),  IN(10),  IN(11),
                                   IN(12),         IN(13),         OUT(0),  OUT(1), OUT(2), OUT(3),  OUT(4),
                                   OUT(5),         OUT(6),         OUT(7),  OUT(8), OUT(9), OUT(10), OUT(11),
                                   OUT(12),        OUT(13),        OUT(14), OUT(15)};
static const gyr_param params[] = {
    DELAY_PARAM_ROWS,
    [TABLE] = {"table", "", "rows of STATE OUTPUTS INPUTS -> NEXT", .type = GYR_TEXT},
    [FILE_NAME] = {"file", "", "that holds the table", .type = GYR_PATH},
    [START] = {"start", "", "state at the start and after reset", 0, 0, 1e9, GYR_FIXED, GYR_INTEGER},
};

typedef struct {
    long state, next;
    char inputs[MOST_INPUTS]; /* 0, 1 or x */
    int32_t outputs[MOST_OUTPUTS];
} Row;

typedef struct {
    Row *rows;
    int row_count, inputs, outputs;
} Table;

typedef struct {
    int32_t row; /* the first of the present state */
    int32_t clock;
} Place;

/* ---- Reading the table ---- */

static int pins_in_use(const gyr_part *part, int32_t first, int most) {
    while (most > 0 && gyr_is_open(part, first + most - 1))
        most--;
    return most;
}

static bool read_state(const char *word, long *state) {
    char *end = NULL;
    *state = word ? strtol(word, &end, 10) : 0;
    return word && !*end;
}

static bool read_output(const char *word, int32_t *level) {
    *level = word ? gyr_level_named(word) : -1;
    return *level >= 0;
}

/* `words` are those before the arrow. */
static bool add_row(Table *table, char *const *words, int count, const char *next) {
    Row *row = &table->rows[table->row_count];
    bool ok = count == 1 + table->outputs + table->inputs && read_state(words[0], &row->state);
    for (int k = 0; ok && k < table->outputs; k++)
        ok = read_output(words[1 + k], &row->outputs[k]);
    if (count == table->inputs && table->row_count > 0) {
        *row = row[-1];
        ok = true;
    }
    for (int k = 0; ok && k < table->inputs; k++) {
        const char *word = words[count - table->inputs + k];
        ok = word && strchr("01xX", *word) && !word[1];
        if (ok)
            row->inputs[k] = *word;
    }
    ok = ok && read_state(next, &row->next);
    table->row_count += ok;
    return ok;
}

static bool read_rows(Table *table, char *text) {
    const char *const spaces = " \t\r\n,";
    char *words[PINS] = {0}, *rest = NULL;
    int count = 0;
    for (char *comment = text; (comment = strchr(comment, '*'));)
        memset(comment, ' ', strcspn(comment, "\n"));
    for (char *word = strtok_r(text, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest)) {
        if (strcmp(word, "->") != 0 && count < PINS)
            words[count++] = word;
        else if (add_row(table, words, count, strtok_r(NULL, spaces, &rest)))
            count = 0;
        else
            return false;
    }
    return count == 0;
}

/* The caller frees it. Null if there is none. */
static char *text_of(const gyr_part *part) {
    if (!part->given[FILE_NAME])
        return part->given[TABLE] ? strdup(part->given[TABLE]->text) : NULL;
    FILE *file = fopen(part->given[FILE_NAME]->text, "r");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    const bool is_read = getdelim(&text, &capacity, '\0', file) > 0;
    fclose(file);
    if (is_read)
        return text;
    free(text);
    return NULL;
}

/* −1 if the table has no such state. */
static int32_t first_row(const Table *table, long state) {
    for (int32_t k = 0; k < table->row_count; k++)
        if (table->rows[k].state == state)
            return k;
    return -1;
}

static void check_states(gyr_part *part, const Table *table) {
    for (int k = 0; k <= table->row_count; k++) {
        const long state = k < table->row_count ? table->rows[k].next : (long)part->param[START];
        if (first_row(table, state) < 0) {
            gyr_refuse(part, "its table has no row for state %ld; add one", state);
            return;
        }
    }
}

static void setup(gyr_part *part) {
    Table *table = part->work;
    char *text = text_of(part);
    if (!text) {
        if (part->given[FILE_NAME])
            gyr_refuse(part, "cannot read its table from %s", part->given[FILE_NAME]->text);
        else
            gyr_refuse(part, "it needs table= or file=");
        return;
    }
    size_t most_rows = 1;
    for (const char *arrow = text; (arrow = strstr(arrow, "->")); arrow++)
        most_rows++;
    *table =
        (Table){gyr_allocate(part, most_rows * sizeof(Row)), 0, pins_in_use(part, FIRST_INPUT, MOST_INPUTS),
                pins_in_use(part, FIRST_OUTPUT, MOST_OUTPUTS)};
    if (read_rows(table, text))
        check_states(part, table);
    else
        gyr_refuse(part, "row %d of its table must be a state, %d outputs, %d inputs, -> and the next state",
                   table->row_count + 1, table->outputs, table->inputs);
    free(text);
    for (int k = 0; k < table->outputs; k++)
        use_delays(part, FIRST_OUTPUT + k);
}

/* ---- Running ---- */

static bool fits(const gyr_part *part, const Table *table, const Row *row) {
    for (int k = 0; k < table->inputs; k++)
        if (strchr("01", row->inputs[k]) && gyr_level(part, FIRST_INPUT + k) != row->inputs[k] - '0')
            return false;
    return true;
}

/* The first row that fits counts. If none does, the state stays. */
static int32_t next_row(const gyr_part *part, const Table *table, int32_t present) {
    for (int32_t k = present; k < table->row_count; k++)
        if (table->rows[k].state == table->rows[present].state && fits(part, table, &table->rows[k]))
            return first_row(table, table->rows[k].next);
    return present;
}

static void reset(gyr_part *part) {
    *(Place *)part->state = (Place){first_row(part->work, (long)part->param[START]), GYR_UNKNOWN};
}

static void on_logic(gyr_part *part) {
    const Table *table = part->work;
    Place *place = part->state;
    const bool has_edge = gyr_edge(part, CLOCK, GYR_HIGH, &place->clock);
    if (is_high(part, RESET))
        place->row = first_row(table, (long)part->param[START]);
    else if (has_edge)
        place->row = next_row(part, table, place->row);
    for (int k = 0; k < table->outputs; k++)
        drive_delayed(part, FIRST_OUTPUT + k, table->rows[place->row].outputs[k]);
}

const gyr_device state_machine = {
    .size = sizeof(gyr_device),
    .name = "state_machine",
    .help = "State machine from a table, which steps as its clock rises",
    .example = "table=\"0 -> 1 1 -> 0\"",
    .pins = GYR_TABLE(pins),
    .params = GYR_TABLE(params),
    .work_size = sizeof(Table),
    .state_size = sizeof(Place),
    .declare = gyr_declare_discrete,
    .setup = setup,
    .reset = reset,
    .on_logic = on_logic,
};
