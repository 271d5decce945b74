# shellcheck shell=bash disable=SC2154
# The report of a sweep.

# sweep NETLIST OPTION...
sweep() {
    rm -rf "$scratch/sweep"
    "$gyrator" sweep "$@" -o "$scratch/sweep" >/dev/null 2>&1 || (($? == 1))
    visit "file://$scratch/sweep/report.html"
}

sweep "$netlists/sweeps/cold_start.cir" --runs 40
expect 'a sweep has its histograms, with a key and the limit' \
    'all("svg rect").length > 20 && all("svg .limit").length >= 2 && /passed\s+. failed[^]*limit 7 rad.s/.test(text(".key"))'
expect 'the worst runs have their values and their commands' \
    '/must be above 7 rad.s[^]*charge = 0.45, xm.r = [\d.]+ Ω[^]*gyrator run \S+cold_start.cir --seed 1 --run \d+/.test(text("#worst"))'
leave sweep

sweep "$netlists/sweeps/cold_start.cir" --runs 1
expect 'three runs give a wide interval, and rank nothing' \
    'text("#verdict") === "Yield 43.9 to 100 %" && !all("#verdict.good, .meter")[0]'
leave few

deck match 'Match' '.step dec param r 0.25 4 4' '.step param v list 1 1.1' 'V1 a 0 {v}' 'R1 a b 1' 'R2 b 0 {r}' '.op' \
    '.meas op p find v(b)*i(r2)'
sweep "$scratch/match.cir"
expect 'nested steps make curves with labels, and a peak is noticed' \
    'all("#spreads > :last-child polyline").length === 2 && text(".key").includes("v = 1.1 V") && text("#spreads").includes("rises and then falls with r")'
leave steps

deck valley 'Valley' '.param x={unif(1, 0.5)}' 'V1 a 0 {(x-1)**2}' 'R1 a 0 1' '.op' '.meas op out find v(a)'
sweep "$scratch/valley.cir" --runs 60
expect 'a trough is told from a peak' 'text("#spreads").includes("falls and then rises with x")'
leave valley

# The ramp reaches 1 V within the run only for the five steps with c below 1.
deck late 'Late' '.step param c 0.1 1.9 0.2' 'I1 0 a 1' 'C1 a 0 {c}' '.tran 1m 1 uic' '.meas tran full when v(a)=1' '.expect full < 0.8'
sweep "$scratch/late.cir"
expect 'runs with no measurement are marked along an axis that reaches them' \
    'all("svg .missing").length === 5 && all("svg circle").length === 5 && text(".key").includes("not measured") &&
     all("svg .missing").every((mark) => mark.getBBox().x > all("svg circle")[4].getBBox().x && mark.getBBox().x < 484)'
leave unmeasured

# The indices are 90 % and 10 %.
deck plane 'Plane' 'V1 a 0 {gauss(3)}' 'V2 b a {gauss(1)}' 'R1 b 0 {unif(1, 0.5)}' '.op' '.meas op sum find v(b)'
sweep "$scratch/plane.cir" --runs 60
perform 'window.shares = all("#spreads > :last-child td.number").map(({innerText}) => number(innerText))'
expect 'the shares of the variance make up the whole, and have intervals' \
    'shares.length === 2 && near(shares[0] + shares[1], 100, 1) && near(shares[0], 90, 8) && /variance\s+\(\d+ to \d+\)/.test(text("#spreads"))'
leave shares
