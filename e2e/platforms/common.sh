# What windows.sh and arm64.sh share. Both run from the module's root, on Debian or a system like it.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}

lacks() {
  echo "$0: this machine lacks $1." >&2
  exit 1
}

checkMachine() {
  [[ $(uname -sm) == "Linux x86_64" ]] || lacks "Linux on amd64. On the system itself, run \`make test\`"
  unshare --map-root-user --mount --net true || lacks "user namespaces, which keep the tests on loopback"
}

need() {
  command -v "$1" >/dev/null || lacks "$1. $2"
}

# unpack FOLDER PACKAGES puts packages of Debian 13 into a folder, and installs nothing on the machine.
unpack() {
  need mmdebstrap "Install Debian's package of that name"
  rm -rf "$1"
  mkdir -p "$1"
  mmdebstrap --quiet --mode=chrootless --variant=extract --skip=check/chrootless --include="$2" trixie "$1"
}

# isolate ARG... starts the script again with loopback only. Each process of it ends when the script does.
isolate() {
  need ip "Install Debian's iproute2"
  go mod download
  KIT_TEST_ISOLATED=1 GOPROXY=off exec \
    unshare --map-root-user --mount --net --pid --fork --kill-child --mount-proc "$0" "$@"
}

# runTests ARG... is go test, which ends with a count of the skipped tests by their reasons.
runTests() {
  go test -count=1 -vet=off -ldflags=-w -json "$@" | env -u GOOS -u GOARCH go run ./e2e/platforms/tally
}
