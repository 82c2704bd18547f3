#!/usr/bin/env bash
# Makes a Raspberry Pi into a Koan Referee kiosk. Running it again upgrades, and keeps the games and earlier choices.
# shellcheck disable=SC2034 # the KOAN_ variables are written out by name
set -euo pipefail

usage() {
  cat <<'END'
Usage: sudo hardware/pi/install.sh [OPTIONS]

  --camera pi|usb|none         the camera; at first, pi
  --mains 50|60                the mains frequency in Hz
  --buttons, --no-buttons      use the GPIO buttons and lamps; at first, not
  --hotspot, --no-hotspot      make the Pi's Wi-Fi a network of its own for phones; at first, not
  --browser, --no-browser      show the kiosk on the Pi's screen at boot; at first, yes
  --user NAME                  who runs it; at first, whoever ran sudo
END
}
fail() { echo "Error: $*" >&2; exit 1; }
step() { printf '\n== %s\n' "$*"; }

here=$(cd "$(dirname "$0")" && pwd)
root=${KOAN_ROOT:-} # the tests put every file under a folder of their own
settings=$root/etc/koan.env
venv=$root/opt/koan
python=$root/usr/bin/python3

KOAN_CAMERA=pi KOAN_MAINS='' KOAN_BUTTONS=no KOAN_BROWSER=yes KOAN_PORT=8000 KOAN_DATA=/var/lib/koan
KOAN_WIFI_NAME='' KOAN_WIFI_PASSWORD='' KOAN_USER=${SUDO_USER:-}
# shellcheck source=/dev/null
[ ! -r "$settings" ] || . "$settings"
while [ $# -gt 0 ]; do
  case "$1 ${2:-}" in
    "--camera pi" | "--camera usb") KOAN_CAMERA=$2 && shift ;;
    "--camera none") KOAN_CAMERA='' && shift ;;
    "--mains 50" | "--mains 60") KOAN_MAINS=$2 && shift ;;
    "--user "?*) KOAN_USER=$2 && shift ;;
    "--buttons "*) KOAN_BUTTONS=yes ;;
    "--no-buttons "*) KOAN_BUTTONS=no ;;
    "--browser "*) KOAN_BROWSER=yes ;;
    "--no-browser "*) KOAN_BROWSER=no ;;
    "--hotspot "*) KOAN_WIFI_NAME=${KOAN_WIFI_NAME:-Koan Referee} ;;
    "--no-hotspot "*) KOAN_WIFI_NAME='' ;;
    "--help "* | "-h "*) usage && exit ;;
    *) usage >&2 && fail "cannot use '$1${2:+ $2}'" ;;
  esac
  shift
done

[ "$(id -u)" = 0 ] || fail "run this with sudo"
release=$(sed -n 's/^VERSION_CODENAME=//p' "$root/etc/os-release")
[[ $release == bookworm || $release == trixie ]] || fail "this needs Raspberry Pi OS Bookworm or Trixie, not '$release'"
[[ $(dpkg --print-architecture) == *64 ]] || fail "this needs the 64-bit Raspberry Pi OS"
[[ -n $KOAN_USER && $KOAN_USER != root ]] || fail "name an ordinary user with --user"
home=$(getent passwd "$KOAN_USER" | cut -d: -f6) || fail "there is no user '$KOAN_USER'"
[ -z "$KOAN_WIFI_NAME" ] || command -v nmcli >/dev/null || fail "the hotspot needs NetworkManager"
as_user() { runuser -u "$KOAN_USER" -- "$@"; }
has_desktop() { [ "$KOAN_BROWSER" = yes ] && command -v labwc >/dev/null; }

step "System packages"
apt-get update -qq
packages=(python3-venv python3-numpy curl)
# These must come from apt, which keeps them matched to libcamera and the kernel.
for package in python3-picamera2 python3-gpiozero python3-lgpio; do
  if apt-cache show "$package" >/dev/null 2>&1; then packages+=("$package"); else echo "apt has no $package."; fi
done
if has_desktop && ! command -v chromium chromium-browser >/dev/null; then packages+=(chromium); fi
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
for group in video render gpio; do
  if getent group "$group" >/dev/null; then usermod -aG "$group" "$KOAN_USER"; fi
done

step "Koan Referee, in /opt/koan"
"$python" -m venv --system-site-packages "$venv"
# apt's picamera2 works only with the NumPy that it was built for, and OpenCV after 4.11 would replace NumPy 1.
numpy=$("$python" -I -c 'import numpy; print(numpy.__version__)')
pins=("numpy==$numpy")
[[ $numpy != 1.* ]] || pins+=(opencv-python-headless==4.11.0.86)
"$venv/bin/pip" install -q --prefer-binary "$here/../.." "${pins[@]}"
if "$python" -I -c 'import picamera2' 2>/dev/null; then
  "$venv/bin/python" -I -c 'import cv2, picamera2' || fail "picamera2 cannot be loaded beside the new packages"
fi

step "Settings, in /etc/koan.env"
if [[ -n $KOAN_WIFI_NAME && -z $KOAN_WIFI_PASSWORD ]]; then
  KOAN_WIFI_PASSWORD=$(head -c 600 /dev/urandom | LC_ALL=C tr -dc 'a-km-z2-9' | cut -c 1-10)
fi
for name in KOAN_{USER,CAMERA,MAINS,BUTTONS,BROWSER,PORT,DATA,WIFI_NAME,WIFI_PASSWORD}; do
  printf '%s=%q\n' "$name" "${!name}"
done >"$settings.new"
chmod 644 "$settings.new" # the Wi-Fi password is on the kiosk's screen for all to see
mv "$settings.new" "$settings"
install -D -m 755 -t "$root/usr/local/bin" "$here/koan" "$here/koan-screen"
install -d -m 700 "$root$KOAN_DATA"
chown -R "$KOAN_USER:" "$root$KOAN_DATA"

step "Compiling the reader, which takes a few minutes the first time"
(cd / && as_user "$venv/bin/python" -I -c 'from vision.reader import Reader; Reader()')

step "The service and its watchdogs"
install -D -m 644 "$here/watchdog.conf" "$root/etc/systemd/system.conf.d/koan-watchdog.conf"
mkdir -p "$root/etc/systemd/system"
sed "s/@USER@/$KOAN_USER/" "$here/koan.service" >"$root/etc/systemd/system/koan.service"
systemctl enable koan.service

autostart=$root$home/.config/labwc/autostart
[ ! -f "$autostart" ] || as_user sed -i '/koan-screen/d' "$autostart"
if has_desktop; then
  step "The browser"
  as_user mkdir -p "$(dirname "$autostart")"
  [ ! -s "$autostart" ] || [ -z "$(tail -c 1 "$autostart")" ] || echo | as_user tee -a "$autostart" >/dev/null
  echo '/usr/local/bin/koan-screen &' | as_user tee -a "$autostart" >/dev/null
  if command -v raspi-config >/dev/null; then
    SUDO_USER=$KOAN_USER raspi-config nonint do_boot_behaviour B4 # log in to the desktop by itself
    SUDO_USER=$KOAN_USER raspi-config nonint do_blanking 1        # and never blank the screen
  fi
elif [ "$KOAN_BROWSER" = yes ]; then
  echo "There is no labwc desktop here, so no browser is started. Use a tablet as the kiosk."
fi

# A file, read at the next boot: switching now would cut off whoever is running this over Wi-Fi.
hotspot=$root/etc/NetworkManager/system-connections/koan-hotspot.nmconnection
if [ -n "$KOAN_WIFI_NAME" ]; then
  step "The hotspot"
  network=$(<"$here/hotspot.nmconnection")
  network=${network/@NAME@/"$KOAN_WIFI_NAME"}
  install -D -m 600 /dev/null "$hotspot"
  echo "${network/@PASSWORD@/"$KOAN_WIFI_PASSWORD"}" >"$hotspot"
  echo "After a restart, the Pi leaves any other Wi-Fi and offers '$KOAN_WIFI_NAME', password $KOAN_WIFI_PASSWORD."
else
  rm -f "$hotspot"
fi

step "Done"
if [ -d "$root/run/systemd/system" ]; then
  systemctl daemon-reload
  systemctl restart koan.service || fail "the service did not start. See why with: journalctl -u koan"
  journalctl --sync
  journalctl -u koan -o cat -n 50 | grep '^Settings' | tail -n 1 || true
fi
echo "Restart the Pi with 'sudo reboot'. Then 'koan doctor' checks the rig."
