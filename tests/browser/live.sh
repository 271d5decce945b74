# shellcheck shell=bash disable=SC2154
# The live page.

live() {
    rm -f "$scratch/address"
    "$gyrator" live "$@" >"$scratch/address" 2>&1 &
    server=$!
    started+=("$server")
    address=$(await "$scratch/address" 'http://\S+')
    visit "$address"
}

# end_live PICTURE
end_live() {
    leave "$1"
    kill "$server"
}

deck pwm 'PWM' '.param duty=0.6 volts=6' 'V1 vcc 0 {volts}' 'R0 vcc 0 1k' 'Xpwm a pwm freq=490 duty={duty}' 'R1 a b 1k' \
    'C1 b 0 10u' '.save v(b)' '.tran 1m 1'
live "$scratch/pwm.cir"
expect 'a value has one slider, within its range and with its unit' \
    'slider("duty").max === "1" && !slider("xpwm.duty") && shown("volts") === "6 V"'
click '#sliders input' 0.3
expect 'a slider sets its value' 'near(setting("duty"), 0.3, 0.03) && near(reading("v(b)"), 5 * setting("duty"), 0.15)'
click '#pause'
expect 'it pauses' 'text("#pause") === "Run"'
perform 'byId("speed").value = "2", byId("speed").onchange()'
first=$(driver GET /window) stood=$(evaluate 'text("#clock")')
driver POST /window "$(driver POST /window/new)" >/dev/null
visit "$address"
expect 'a second tab shows the same, and leaves it paused' \
    "near(setting('duty'), 0.3, 0.03) && near(slider('duty').value, 0.3, 0.03) && byId('speed').value === '2' &&
     text('#pause') === 'Run' && text('#clock') === $stood"
click '#sliders input' 0.995
expect 'a slider stops at the end of the range' 'setting("duty") === 1'
driver DELETE /window >/dev/null
driver POST /window "{\"handle\": $first}" >/dev/null
expect 'the first tab follows the second' 'setting("duty") === 1 && slider("duty").value === "1"'
perform 'window.axis = text(".dygraph-axis-label-x"), window.now = place("A")'
mouse 'pointOn(".plot", 0.2)' down 'pointOn(".plot", 0.4)' up
click .plot
expect 'paused plots can be zoomed and read' 'text(".dygraph-axis-label-x") !== axis && place("A") !== now'
kill "$server"
expect 'once the program has ended, the page says so and its controls are off' \
    'text("#notice").includes("has ended") && all("#steering :is(button, input)").every(({disabled}) => disabled)'
click '#restart'
leave ended

deck limits 'Limits' '.param r=1 v=1' 'Xa a torque value=1' 'Xs a shaft J=1 damping=1' 'Xb a b gear ratio=2' 'Xt b shaft J=1' \
    'V1 p 0 {v}' 'R1 p 0 1' 'Xp q pwm freq=10 duty={r}' 'R2 q 0 1' '.key b xb.limit=50' '.key r r=2' '.key v v=5' \
    '.slider v 0 10' '.slider xb.limit 40 100' '.slider r 0 1.5' '.save v(p)' '.at 0.2 set v=3' '.tran 1m 1'
live "$scratch/limits.cir"
expect 'a slider follows the actions of the netlist' 'setting("v") === 3 && shown("xb.limit") === "none"'
expect 'a slider that is cut short says why' 'text("#clipped") === "The parts need r to be at most 1, so its slider goes from 0 to 1."'
expect 'a key says what it does, apart from the present value' '/holds v at 5 V\s+now 3 V/.test(text("#keys"))'
key keyDown b
expect 'a key sets a parameter that has no default' 'setting("xb.limit") === 50'
key keyUp b
click '#sliders input' 0.7
expect 'it goes back, and the next slider sets its own' 'shown("xb.limit") === "none" && near(reading("v(p)"), 7, 0.3)'
key keyDown r
expect 'a value that is refused is named' '/duty is 2.*refused/.test(text("#notice")) && (window.refused = number(text("#clock")))'
key keyUp r
expect 'and the run goes on' 'number(text("#clock")) > refused + 0.3'
key keyDown v
expect 'a key holds its value' 'reading("v(p)") === 5'
visit "$address"
expect 'and is let go by a reload' 'near(reading("v(p)"), 7, 0.3) && !all("kbd.down")[0]'
key keyUp v
end_live limits

# The stop falls within a slice, in which the ramp rises by 1.7 V.
deck last 'Last' '.param r=3' 'V1 a 0 pwl(0 0 1 1000)' 'Xm a 0 w dc_motor R={r} L=1m Ke=0.02 RotorInertia=1' '.slider r -1 10' \
    '.save v(a)' '.when v(a) > 301.2 stop' '.tran 1m 1 uic'
live "$scratch/last.cir"
expect 'a value that need only be positive is said to' \
    'text("#clipped") === "The parts need r to be above 0 Ω, so its slider goes from 30 mΩ to 10 Ω."'
expect 'an ended run shows its last state' 'gauge("v(a)") === 301.2 && reading("v(a)") === 301.2 && near(place("A"), 0.3012, 1e-5)'
click '#restart'
perform 'tell("pause", {value: 1})'
expect 'and so does a paused one' 'text("#pause") === "Run" && near(gauge("v(a)"), 1000 * place("A"), 0.06)'
end_live last

# Each slice spans five periods of a ripple of 0.1 %, over a slow rise.
deck ripple 'Ripple' 'V1 a b sin(20 0.01 3k)' 'V2 b 0 pwl(0 0 100 1)' 'R1 a 0 1' '.save v(a)' '.at 1 stop' '.tran 1m 1'
live "$scratch/ripple.cir"
expect 'a stop with no event says what it is' 'text("#notice").startsWith("The run ended at 1 s, by a stop")'
click .plot 0.4
shift_click .plot 0.8
expect 'a narrow band reads as a range, and the difference holds the true one' \
    '/^A 19.99\d* to 20.01\d* V/.test(legends("v(a)")[0]) && near(after(legends("v(a)")[0], "Δ"), 0.01 * place("Δ") - 0.02, 1e-3)'
end_live band

deck hoist 'Hoist' 'Xf hook force value=0.1' 'Xm hook mass mass=1m damping=1' 'Xs hook end_stop min=0 max=0.4' \
    'Xg free force value=0.17' 'Xn free mass mass=1m damping=1' '.at 1 stop' '.tran 1m 1 uic'
live "$scratch/hoist.cir"
expect 'a block stands where it is between its stops' 'text("#clock") === "1.00 s" && near(upTheRail("hook", "0 m", "400 mm"), 0.29, 0.07)'
expect 'a rail with no stops has a round scale' 'text(".label.scale").includes("200 mm")'
expect 'each label leads to its part' 'pointsAt("hook", isBlue) && pointsAt("free", isOrange) && !overlap(".label")'
end_live rails

deck fuse 'Fuse' '.param v=10' 'V1 a 0 {v}' 'Xf a 0 fuse R=1 Rating=1 I2t=1' '.at 0.1 set v=0' '.slider v 0 10' '.tran 1m 1'
live "$scratch/fuse.cir"
expect 'what broke is named at the top' 'text("#broken").startsWith("xf failed") && setting("v") === 0'
click '#powercycle'
expect 'until it is mended' 'all("#broken")[0].hidden'
end_live mended

viewport 1366 650
live "$netlists/live/car.cir"
expect 'the keys, the advice and the view are on the first screen' \
    'isAboveTheFold("kbd, #sliders input, #gauges b, #view") && text("#introduction").includes("clutch")'
key keyDown ' '
expect 'the clutch goes down' 'all("kbd.down")[0] && (window.pressed ||= number(text("#clock"))) + 1 < number(text("#clock"))'
key keyDown a
key keyUp a
expect 'first gear goes in' 'gauge("@xcar[engaged]") === 1'
key keyDown '\uE013'
key keyUp ' '
expect 'the car pulls away' 'gauge("@xcar[speed]") > 3 && gauge("@xengine[rpm]") > 2500'
screenshot car
key keyUp '\uE013'
visit "$address"
click '#pause'
expect 'a reload shows the gear' 'setting("lever") === 1 && gauge("@xcar[engaged]") === 1 && text("#pause") === "Run"'
key keyDown a
key keyUp a
expect 'the next shift starts from there, and the gear that is in is shown beside the one asked for' \
    'setting("lever") === 2 && gauge("@xcar[engaged]") === 1'
screenshot shifted
click '#restart'
expect 'it starts again in neutral' 'setting("lever") === 0'
click '#pause'
click '#sliders input' 0.66
expect 'a refused shift says what to do' '/refuse.*move the lever again/.test(text("#latest")) && gauge("@xcar[engaged]") === 0'
expect 'beside the view, and not over it' 'isAboveTheFold("#latest, #view") && !overlap("#latest, #view")'
end_live refused
viewport 1280 800

live "$netlists/live/bicycle.cir" --set xrider.footspeed=0
expect 'the bicycle runs straight' 'number(text("#clock")) > 0.5 && near(reading("@xb[yaw]"), 0, 0.01)'
key keyDown '\uE013'
key keyDown '\uE012'
expect 'the left arrow turns it left' 'reading("@xb[yaw]") > 1.5 && curves() >= 2'
screenshot bicycle
key keyUp '\uE013'
key keyDown '\uE015'
expect 'with no foot down, braking ends in a fall, on the ground, and the page says how to go on' \
    'text("#latest").includes("fell") && /: fell. Press Start again/.test(text("#notice")) && Math.abs(gauge("@xb[lean]")) === 1.2'
key keyUp '\uE012'
key keyUp '\uE015'
screenshot fallen
click '#restart'
expect 'it starts again' 'near(gauge("@xb[lean]"), 0, 0.01) && gauge("@xb[speed]") > 4'
end_live restarted

# This firmware sends back each byte that it receives.
printf ':1800000008E10093C1000091C00007FFFCCF0091C6000093C600F7CF13\n:00000001FF\n' >"$scratch/echo.hex"
deck echo 'Echo' 'V5 vcc 0 5' 'Xuno vcc 0 arduino_uno firmware=echo.hex'
live "$scratch/echo.cir"
perform 'byId("typed").value = "<b>a & µ", byId("typing").requestSubmit()'
expect 'typed text comes back from the serial port' 'byId("lines").textContent.endsWith("<b>a & µ")'
end_live serial

deck fast 'Fast' 'V1 a 0 sin(0 1 1g)' 'R1 a b 1' 'C1 b 0 1n' '.tran 1n 1u'
live "$scratch/fast.cir"
expect 'a slow model says so' 'text("#notice").includes("cannot keep up")'
end_live slow
