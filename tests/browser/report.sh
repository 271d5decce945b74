# shellcheck shell=bash disable=SC2154
# The report of a run.

report() {
    "$gyrator" run "$1" -o "$scratch/report.html" >/dev/null 2>&1 || (($? == 1))
    visit "file://$scratch/report.html"
}

report "$netlists/drivetrain/strips_at_stall.cir"
expect 'the report draws its plots' 'curves() === 3'
expect 'what broke stands beside the verdict' \
    'text("#verdict") === "All 4 passed" && /^xdirect.\w+ failed at 74/.test(text("header #broken"))'
expect 'measurements have units' '/strips\s+74.\d+ ms/.test(text("#measurements"))'
expect 'a failed gear is red' 'painted("#view canvas", isRed).length > 200'
expect 'no label covers another' 'text(".label:not([hidden])").includes("xslow") && !overlap(".label")'
expect 'parts of one name are told apart by their subcircuits' \
    'text(".label:not([hidden])").includes("xdirect.xslow") && new Set(all(".label").map((label) => label.textContent)).size === all(".label").length'
expect 'events are named above the curves' 'text(".captions").includes("fail") && !overlap(".captions span, .graph")'
screenshot report
click '#broken'
expect 'a click on the failure goes to its instant, where the gear is red' \
    'place("A") === after(text("#broken"), "failed at") && painted("#view canvas", isRed).length > 200'
perform 'window.home = pointOn(".label:not([hidden])"), window.label = all(".label:not([hidden])")[0], label.id = "label"'
mouse 'pointOn("#view", 0.3)' right-down 'pointOn("#view", 0.4)' right-up
expect 'the view pans' 'pointOn("#label").x > home.x + 25'
click .reset-view
expect 'and is reset' 'pointOn("#label").x === home.x'
click '#time' 0.01
expect 'the slider moves the mechanism and every value' \
    'painted("#view canvas", isRed).length === 0 && place("A") === 0 && near(reading("speed(xdirect.a)"), 0, 1e-3) && near(reading("i(v1)"), 0, 1e-3)'
click '#play'
expect 'so does Play' 'place("A") > 0.1 && near(reading("speed(xdirect.a)"), 900, 1) && near(reading("i(v1)"), -1.5, 0.01)'
leave played

viewport 1366 650
deck ramps 'Ramps' 'V1 a 0 pwl(0 0 2 4)' 'L1 a 0 1' '.save v(a) i(l1)' '.tran 1m 2 uic' '.meas tran work integ v(a)*i(l1)'
report "$scratch/ramps.cir"
click .plot 0.6
mouse 'pointOn("h1")'
expect 'a click sets the cursor, and the values of all plots follow it' \
    'near(place("A"), 1.1, 0.2) && near(reading("v(a)"), 2 * place("A"), 2e-3) && near(reading("i(l1)"), place("A") ** 2, 2e-3)'
mouse 'pointOn(".plot", 0.3)'
expect 'they follow the pointer, whose time is shown' 'place("pointer") < 0.7 && near(reading("i(l1)"), place("pointer") ** 2, 2e-3)'
shift_click .plot 0.9
expect 'a second cursor gives the differences' \
    'place("Δ") > 0.5 && near(place("Δ"), place("B") - place("A"), 1e-3) && near(after(legends("v(a)")[0], "Δ"), 2 * place("Δ"), 2e-3)'
expect 'the integral of a power is in joules' '/work\s+(8|7.999\d*|8.000\d*) J/.test(text("#measurements"))'
leave cursors
viewport 1280 800

# The first period is near two pixels, and the second near one pixel.
for frequency in 490 1900; do
    deck ripple 'Ripple' "Xp a pwm freq=$frequency duty=0.6" 'R1 a b 1k' 'C1 b 0 1u' '.save v(b)' '.tran 1m 0.5'
    report "$scratch/ripple.cir"
    expect "steady PWM at $frequency Hz has a level edge" 'waver() <= 1'
    leave "ripple-$frequency"
done

# A triangle from 1 V to 2 V, with a period of one and a half slices, and then of six.
for period in 1 4; do
    deck triangle 'Triangle' "V1 a 0 pwl(0 1 {${period}m/2} 2 ${period}m 1) r=0" 'R1 a 0 1' '.save v(a)' '.tran 1m 8'
    report "$scratch/triangle.cir"
    for share in 0.3 0.41 0.52 0.63; do
        click .plot $share
        expect "a steady ripple of $period ms reads as the edges of its band" 'legends("v(a)")[0] === "1 to 2 V" && !text(".caveat")'
    done
    shift_click .plot 0.8
    expect 'and the difference follows' 'legends("v(a)")[0].endsWith("Δ -1 to 1 V")'
    for _ in 1 2 3; do mouse 'pointOn(".plot", 0.5)' down 'pointOn(".plot", 0.58)' up; done
    expect 'a view finer than the slices says so, and what to do' '/slices of 667 µs.*start time [\d.]+ s and the stop time/.test(text(".caveat"))'
    leave "deep-$period"
done

deck ac '<img src=x onerror="alert(1)">' 'V1 <b> 0 ac 1' 'R1 <b> out 1k' 'C1 out 0 1u' '.ac dec 40 1 1meg'
report "$scratch/ac.cir"
expect 'names stay text' 'document.title.startsWith("<img") && !document.querySelector("img, .legend b")'
click .plot 0.45
expect 'gain and phase are read at one frequency' \
    'near(reading("v(out)"), -10 * Math.log10(1 + (place("A") / 159.155) ** 2), 0.02) &&
     near(reading("v(out)", 1), -Math.atan(place("A") / 159.155) * 180 / Math.PI, 0.05) && place("A") > 50'
mouse 'pointOn(".plot", 0.3)' down 'pointOn(".plot", 0.6)' up
expect 'and zoom together' 'curves() >= 2 && new Set(all(".graph").map((graph) =>
    [...graph.querySelectorAll(".dygraph-axis-label-x")].map((label) => label.innerText).join())).size === 1 && !text(".graph").includes("100 kHz")'
leave bode

deck ladder 'Ladder' 'V1 n0 0 ac 1' '.ac dec 2 1 100'
for k in {1..40}; do echo "R$k n$((k - 1)) n$k 1"; done >>"$scratch/ladder.cir"
report "$scratch/ladder.cir"
expect 'signals that find no room are named' 'legends("v(n31)").length === 2 && text("#omitted").includes("10, from v(n32) on")'
expect 'no two curves have nearly one colour' 'closestColours() > 30'
perform 'all(".plot")[0].scrollIntoView({block: "center"}), window.stood = pointOn(".plot").y'
shift_click .plot
expect 'a second cursor leaves the plot under the pointer, whose place is still shown' \
    'place("B") > 1 && place("pointer") === place("B") && near(pointOn(".plot").y, stood, 1)'
expect 'long legends leave gain and phase on one screen' '(scrollTo(0, 0), isAboveTheFold(".plot:nth-child(-n+7)"))'
screenshot ladder
viewport 1366 650
expect 'and on a low one' '(scrollTo(0, 0), isAboveTheFold(".plot:nth-child(-n+7)"))'
perform 'all(".legend")[0].scrollTop = 200'
expect 'their legends scroll together' 'all(".legend")[1].scrollTop === 200'
perform 'all(".legend")[0].children[3].click()'
expect 'hiding a gain hides its phase' 'all(".legend .off").length === 2 && all(".legend")[1].children[3].matches(".off")'
leave ladder-low
viewport 1280 800

deck nested 'Nested' 'V1 a 0 1' 'R1 a 0 1' '.dc V1 0 4 1 R1.R 1 2 1' '.save i(v1)'
report "$scratch/nested.cir"
click .plot 0.7
expect 'the curves of a nested .dc have labels' 'place("A") > 2 && near(reading("i(v1), r1.r = 2 Ω"), -place("A") / 2, 1e-3)'
leave nested

deck stepped 'Stepped' '.step param r list 1 2' 'V1 a 0 1' 'R1 a b {r}' 'C1 b 0 1' '.save v(b)' '.tran 1m {r} uic' \
    '.meas tran end find v(b) at=1' '.expect end > 0.5'
report "$scratch/stepped.cir"
expect 'and so have those of a .step' \
    'near(reading("v(b), r = 1 Ω"), 0.6321, 1e-3) && near(reading("v(b), r = 2 Ω"), 0.3935, 1e-3)'
expect 'a run shows the limit that it missed' '/r = 2 Ω\s+393.\d+ mV\s+must be above 500 mV/.test(text("#measurements"))'
leave stepped

deck loop 'Loop' 'I1 0 s ac 1' 'L1 s 0 1' '.ac dec 9 1m 9' '.meas ac gm gainmargin 3/(1+v(s))**3'
report "$scratch/loop.cir"
expect 'a margin is marked on its loop gain' 'painted(".graph canvas", isOrange).length > 60 && text(".captions").startsWith("gm 8.5")'
leave margins

report "$netlists/fitting/motor_from_log.cir"
expect 'a signal lies over its trace' 'painted(".graph canvas", isOrange).length > 200 && /^amps[^]*i.xm./.test(all(".legend")[0].innerText)'
leave overlay
