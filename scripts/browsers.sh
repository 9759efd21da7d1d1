# Installs whichever of Node, Chromium, Firefox and their drivers are missing. Needs $root.
has() { command -v "$1" >/dev/null; }
# Takes a program's name and its package.
from_conda() {
    PATH="$PATH:$root/.tools/$1/bin"
    has "$1" && return
    conda=$(command -v micromamba || command -v conda) ||
        { echo "Install $1, or micromamba to fetch it, then run this again." >&2; exit 1; }
    "$conda" create --quiet --yes --prefix "$root/.tools/$1" --channel conda-forge "$2"
}

missing=
has npm || missing="$missing npm"
has chromedriver || missing="$missing chromium chromium-driver"
has firefox-esr || has firefox || missing="$missing firefox-esr"
if [ -n "$missing" ]; then
    has apt-get || { echo "Install these, then run this again:$missing" >&2; exit 1; }
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing fonts-liberation >/dev/null
fi

# Debian has no geckodriver, and conda-forge has.
from_conda geckodriver geckodriver
