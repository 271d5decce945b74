# shellcheck shell=bash disable=SC2154
# Drives Chromium through WebDriver, as a user would: with the mouse and the keys.
scratch=$(mktemp -d)
session='' started=()

finish() {
    [[ -z $session ]] || driver DELETE '' >/dev/null || true
    kill "${started[@]}" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT

# driver METHOD PATH [JSON]
driver() {
    curl -sS --noproxy '*' --max-time 120 -X "$1" "http://127.0.0.1:$port/session$session$2" -d "${3:-{\}}" | jq -c .value
}

# await FILE PATTERN: prints the match.
await() {
    for _ in {1..600}; do
        grep -soPm1 "$2" "$1" && return
        sleep 0.1
    done
    cat "$1" >&2 && return 1
}

start_browser() {
    chromedriver --port=0 >"$scratch/driver" 2>&1 &
    started+=($!)
    port=$(await "$scratch/driver" 'successfully on port \K\d+')
    local flags=(--headless --use-angle=swiftshader --enable-unsafe-swiftshader --hide-scrollbars
        --disable-dev-shm-usage --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1')
    # Chromium does not start its sandbox as root.
    ((EUID != 0)) || flags+=(--no-sandbox)
    session=/$(driver POST '' "$(printf '%s\n' "${flags[@]}" |
        jq -Rn '{capabilities: {alwaysMatch: {"goog:chromeOptions": {args: [inputs]}}}}')" | jq -re .sessionId)
    viewport 1280 800
}

# viewport WIDTH HEIGHT
viewport() {
    driver POST /goog/cdp/execute '{"cmd": "Emulation.setDeviceMetricsOverride",
        "params": {"width": '"$1"', "height": '"$2"', "deviceScaleFactor": 1, "mobile": false}}' >/dev/null
}

# The expression may use what probes.js defines.
evaluate() {
    driver POST /execute/sync \
        "$(jq -n --rawfile probes "$here/probes.js" --arg script "return $1" '{script: ($probes + $script), args: []}')"
}

perform() {
    evaluate "void ($1)" | jq -e '. == null' >/dev/null || { echo "FAIL  $1 throws" >&2 && exit 1; }
}

screenshot() {
    [[ -z $pictures ]] || driver GET /screenshot | jq -r . | base64 -d >"$pictures/$1.png"
}

# expect WHAT JAVASCRIPT: it must come true within a minute.
expect() {
    local answer deadline=$((SECONDS + ${PATIENCE:-60}))
    until answer=$(evaluate "Boolean($2)") && [[ $answer == true ]]; do
        ((SECONDS < deadline)) || { screenshot failure && echo "FAIL  $1: $2 gives $answer" >&2 && exit 1; }
        sleep 0.1
    done
    echo "pass  $1"
}

visit() {
    driver POST /url "$(jq -n --arg url "$1" '{$url}')" >/dev/null
}

# leave PICTURE: ends the look at a page, whose text must be whole, and whose scripts must have raised no error.
leave() {
    expect "the text of '$1' is whole" '!hasFlawedText()' >/dev/null
    screenshot "$1"
    if driver POST /se/log '{"type": "browser"}' |
        jq -e '.[] | select(.level == "SEVERE" and (.message | contains("net::ERR_CONNECTION") | not))' >&2; then
        exit 1
    fi
    visit about:blank
}

# key keyDown|keyUp CHARACTER
key() {
    driver POST /actions '{"actions": [{"type": "key", "id": "k", "actions": [{"type": "'"$1"'", "value": "'"$2"'"}]}]}' >/dev/null
}

# mouse STEP...: each is `down`, `right-down`, `up`, `right-up`, or JavaScript for a point to move to.
mouse() {
    local step actions=''
    for step in "$@"; do
        case $step in
        down) actions+=',{"type": "pointerDown", "button": 0}' ;;
        up) actions+=',{"type": "pointerUp", "button": 0}' ;;
        right-down) actions+=',{"type": "pointerDown", "button": 2}' ;;
        right-up) actions+=',{"type": "pointerUp", "button": 2}' ;;
        *) actions+=,$(evaluate "{type: 'pointerMove', duration: 0, ...$step}") ;;
        esac
    done
    driver POST /actions '{"actions": [{"type": "pointer", "id": "m", "actions": ['"${actions#,}"']}]}' >/dev/null
}

# click SELECTOR [SHARE OF ITS WIDTH]
click() {
    mouse "pointOn('$1', ${2:-0.5})" down up
}

# shift_click SELECTOR [SHARE OF ITS WIDTH]
shift_click() {
    key keyDown '\uE008'
    click "$@"
    key keyUp '\uE008'
}

# deck NAME LINE...: writes a netlist into the scratch folder.
deck() {
    printf '%s\n' "${@:2}" >"$scratch/$1.cir"
}
