#!/usr/bin/env bash
# Runs the tests on the build for arm64, under qemu. The arguments are those of go test.
. "$(dirname "$0")/common.sh"

tools=$cache/kit-qemu-1

if [[ -z ${KIT_TEST_ISOLATED-} ]]; then
  checkMachine
  if [[ ! -e $tools/installed ]]; then
    unpack "$tools" qemu-user
    touch "$tools/installed"
  fi
  isolate "$@"
fi

ip link set lo up
# kit starts itself again for its adapters, so the kernel must know how to run it.
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc || lacks "Linux 6.7 or newer"
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
echo ":arm64:M::$magic:$mask:$tools/usr/bin/qemu-aarch64:FP" >/proc/sys/fs/binfmt_misc/register
GOARCH=arm64 runTests -timeout 3h "${@:-./...}"
