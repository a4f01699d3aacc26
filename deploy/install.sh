#!/bin/sh
# Installs, upgrades or removes the referee as a service on Raspberry Pi OS.
# Running it again is safe, and it keeps saved games and what the owner has set.
set -eu
umask 022

# Tests set GEMJI_ROOT to keep every file under one folder.
root=${GEMJI_ROOT:-}
deploy=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
project=$(dirname -- "$deploy")
program=$root/opt/gemji
home=$root/var/lib/gemji
unit_folder=$root/etc/systemd/system
commands=$root/usr/local/bin

STARTED_UNITS="gemji-power-off.path gemji-restart.path gemji-wifi.service gemji.service"
UNITS="$STARTED_UNITS gemji-power-off.service gemji-restart.service"
APT_LOCK_SECONDS=300
APT_RETRY_SECONDS=5
HARDWARE_GROUPS="audio gpio i2c spi video"
PACKAGES="alsa-utils dnsmasq-base iw python3-numpy python3-venv"
# These must match the system's libcamera and kernel, so they come from apt and never from pip.
PI_PACKAGES="python3-lgpio python3-picamera2 python3-rpi-lgpio python3-spidev"

say() { printf '%s\n' "$*"; }
warn() { printf 'Warning: %s\n' "$*" >&2; }
fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 2
}

usage() {
    say "Usage: sudo sh deploy/install.sh              install, or upgrade"
    say "       sudo sh deploy/install.sh --uninstall  remove all but the games and settings"
}

# False in a chroot, where units can be enabled but not started.
systemd_is_running() { [ -d "$root/run/systemd/system" ]; }

require_root() {
    [ "$(id -u)" -eq 0 ] || fail "only root can change the service. Run it with sudo."
}

check_system() {
    command -v apt-get >/dev/null || fail "apt is missing. Use Raspberry Pi OS or Debian."
    case $(dpkg --print-architecture) in
    arm64 | amd64) ;;
    *) fail "onnxruntime needs a 64-bit system. Flash Raspberry Pi OS Lite (64-bit)." ;;
    esac
    [ -f "$project/pyproject.toml" ] ||
        fail "the project is not beside this script. Unpack the whole archive, and run it there."
}

# A new Pi's own updater often holds the lists, and apt's time-out does not cover their lock.
refresh_package_lists() {
    waited=0
    until report=$(LC_ALL=C apt-get update 2>&1); do
        case $report in *"Could not get lock"*) ;; *) return 1 ;; esac
        [ "$waited" -lt "$APT_LOCK_SECONDS" ] || return 1
        [ "$waited" -gt 0 ] || say "Waiting for another program to finish with apt."
        sleep "$APT_RETRY_SECONDS"
        waited=$((waited + APT_RETRY_SECONDS))
    done
}

install_packages() {
    say "Fetching the lists of packages."
    refresh_package_lists || warn "apt could not refresh its lists; going on with the old ones."
    wanted=$PACKAGES
    for package in $PI_PACKAGES; do
        if apt-cache show "$package" 2>/dev/null | grep -q '^Package:'; then
            wanted="$wanted $package"
        else
            warn "apt has no $package, so the Pi hardware that needs it will not work."
        fi
    done
    # shellcheck disable=SC2086 # one word for each package
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        -o DPkg::Lock::Timeout="$APT_LOCK_SECONDS" $wanted ||
        fail "apt could not install the packages. Check the network, then run this again."
    "$root/usr/bin/python3" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Python 3.11 or newer is needed. Use Bookworm or Trixie."
}

# The new version is built beside the old, which goes on working until the new has passed its check.
build_environment() {
    mkdir -p "$program"
    fresh=$(mktemp -d "$program/venv.XXXXXX")
    trap 'rm -rf "$fresh"' EXIT
    trap 'exit 130' HUP INT TERM
    chmod 755 "$fresh"
    "$root/usr/bin/python3" -m venv --system-site-packages "$fresh" ||
        fail "Python could not make an environment in $program. Check that the disk has room."
    set --
    case $("$fresh/bin/python" -I -c 'import numpy; print(numpy.__version__)') in
    1.*) set -- --constraint "$deploy/numpy1-constraints.txt" ;;
    esac
    "$fresh/bin/python" -I -m pip install --no-cache-dir --only-binary :all: "$@" "${project}[pi]" ||
        fail "pip could not install the referee. Check the network, then run this again."
}

check_environment() {
    modules="cv2 onnxruntime miniaudio gemji.cli"
    case $wanted in *python3-picamera2*) modules="$modules picamera2" ;; esac
    for module in $modules; do
        ORT_DISABLE_TELEMETRY=1 "$fresh/bin/python" -I -c "import $module" ||
            fail "$module does not load, so the new version was discarded. Try: sudo apt full-upgrade"
    done
}

switch_to_new_environment() {
    if systemd_is_running && [ -f "$unit_folder/gemji.service" ]; then
        systemctl stop gemji.service
    fi
    # A power cut must not leave the link pointing at files that never reached the card.
    sync -f "$fresh"
    ln -sfn "$(basename "$fresh")" "$program/next"
    trap - EXIT
    mv -T "$program/next" "$program/current"
    for environment in "$program"/venv.*; do
        [ "$environment" = "$fresh" ] || rm -rf "$environment"
    done
}

add_user() {
    getent passwd gemji >/dev/null ||
        useradd --system --user-group --home-dir /var/lib/gemji --no-create-home \
            --shell /usr/sbin/nologin gemji
    for group in $HARDWARE_GROUPS; do
        if getent group "$group" >/dev/null; then
            usermod --append --groups "$group" gemji
        fi
    done
}

install_files() {
    mkdir -p "$home" "$unit_folder" "$commands"
    chmod 750 "$home"
    if [ ! -e "$home/settings.toml" ] && [ ! -L "$home/settings.toml" ]; then
        install -m 644 "$project/gemji/config/settings.toml" "$home/settings.toml"
        # A box with no monitor is of little use unless phones can reach its page.
        sed -i 's/^# page = "local"$/page = "network"/' "$home/settings.toml"
    fi
    # After an uninstall the user may have come back under another number.
    chown -R -h gemji:gemji "$home"
    for unit in $UNITS; do
        install -m 644 "$deploy/$unit" "$unit_folder/$unit"
    done
    install -m 755 "$deploy/gemji-admin" "$commands/gemji-admin"
    ln -sfn "$program/current/bin/gemji" "$commands/gemji"
    rm -rf "$program/docs"
    cp -R "$project/docs" "$program/docs"
}

enable_display_buses() {
    command -v raspi-config >/dev/null || return 0
    for bus in i2c spi; do
        raspi-config nonint "do_$bus" 0 ||
            warn "$bus could not be switched on. Use Interface Options in sudo raspi-config."
    done
}

find_display() {
    runuser -u gemji -- env GEMJI_HOME="$home" "$fresh/bin/python" -I -m gemji.box.find_display ||
        warn "no display was looked for. Choose it on the page."
}

# Raspberry Pi OS keeps the radio off until it knows the country, which Imager sets only along
# with a Wi-Fi network. The time zone tells it.
allow_wifi() {
    command -v raspi-config >/dev/null || return 0
    raspi-config nonint get_wifi_country >/dev/null 2>&1 && return
    zone=$(readlink "$root/etc/localtime" | sed 's|.*zoneinfo/||')
    zones=$root/usr/share/zoneinfo/zone.tab
    country=$(awk -v zone="$zone" '!/^#/ && $3 == zone { print $1 }' "$zones" 2>/dev/null) || true
    if [ -n "$country" ] && raspi-config nonint do_wifi_country "$country"; then
        say "The Wi-Fi country is now $country, from the time zone. If wrong: sudo raspi-config"
    else
        warn "Wi-Fi stays off until its country is set, under Localisation in sudo raspi-config."
    fi
}

# shellcheck disable=SC2086 # one word for each unit
start_service() {
    systemctl enable $STARTED_UNITS
    if systemd_is_running; then
        systemctl daemon-reload
        systemctl --no-block restart $STARTED_UNITS
        say "The referee is starting, and will start at every boot."
    else
        say "The referee will start at the next boot."
    fi
}

install_or_upgrade() {
    require_root
    check_system
    install_packages
    build_environment
    check_environment
    add_user
    switch_to_new_environment
    install_files
    enable_display_buses
    find_display
    allow_wifi
    # Before the service starts, or both would make up a code.
    way_in=$("$commands/gemji-admin" pair 2>&1) || true
    start_service
    # What the installer wrote must outlast a plug that is pulled as soon as it ends.
    sync
    # White on black, or a light terminal would show the QR code in negative.
    if [ -t 1 ]; then printf '\033[97;40m%s\033[0m\n' "$way_in"; else say "$way_in"; fi
}

uninstall() {
    require_root
    for unit in $UNITS; do
        [ -f "$unit_folder/$unit" ] || continue
        if systemd_is_running; then systemctl stop "$unit"; fi
        systemctl disable "$unit"
        rm "$unit_folder/$unit"
    done
    if systemd_is_running; then systemctl daemon-reload; fi
    # Networks that were joined from the page stay, or the machine would be cut off.
    rm -f "$root/etc/NetworkManager/system-connections/gemji-hotspot.nmconnection"
    rm -rf "$program"
    rm -f "$commands/gemji" "$commands/gemji-admin"
    # Otherwise the games would belong to the next user who is given the same number.
    if [ -d "$home" ]; then chown -R -h root:root "$home"; fi
    if getent passwd gemji >/dev/null; then userdel gemji; fi
    say "The referee is removed. Games and settings are still in $home."
}

case $* in
"") install_or_upgrade ;;
--uninstall) uninstall ;;
-h | --help) usage ;;
*) fail "unknown option '$*'. Give none to install, or --uninstall." ;;
esac
