#include <gyrator/plugin.h>

extern const gyr_device adc, dac, clocked_sample, and_gate, nand_gate, or_gate, nor_gate, xor_gate, xnor_gate,
    buffer_gate, not_gate, tristate, lut, dff, tff, jkff, srff, dlatch, srlatch, divider, counter,
    state_machine, logic_level, logic_clock, logic_pattern, logic_program, logic_vco;

GYR_PLUGIN(&adc, &dac, &clocked_sample, &and_gate, &nand_gate, &or_gate, &nor_gate, &xor_gate, &xnor_gate,
           &buffer_gate, &not_gate, &tristate, &lut, &dff, &tff, &jkff, &srff, &dlatch, &srlatch, &divider,
           &counter, &state_machine, &logic_level, &logic_clock, &logic_pattern, &logic_program, &logic_vco);
