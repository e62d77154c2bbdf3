#!/usr/bin/env bash
# Runs the tests on the build for Windows, under Wine. The arguments are those of go test.
. "$(dirname "$0")/common.sh"

tools=$cache/kit-wine-1
root=$tools/root

# Unpacking runs no script of a package, so this does what Wine's would: it marks zlib as one of its own libraries.
installWine() {
  local compiler=gcc-mingw-w64-x86-64-win32,libz-mingw-w64-dev
  unpack "$root" wine,wine64,libc-bin,bash,coreutils,dash,sed,grep,findutils,make,$compiler
  local zlib=$root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
  cp "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
  { printf 'Wine builtin DLL' && head -c 16 /dev/zero; } | dd of="$zlib" bs=1 seek=64 conv=notrunc status=none
  # Each start of git would read the settings of all fonts.
  rm -rf "$root/usr/share/fontconfig" "$root/etc/fonts/conf.d"
}

# conda-forge's git lacks some of its libraries, so one is built from Debian's source. It speaks no HTTP.
buildGit() {
  mkdir -p "$root/source/lists/partial" "$tools/git"
  sed 's/^deb /deb-src /;q' "$root/etc/apt/sources.list" >"$root/source/list"
  local apt=(apt-get -qq -o Dir::Etc::SourceParts=- -o Dir::Etc::SourceList="$root/source/list"
    -o Dir::State::Lists="$root/source/lists" -o Dir::Cache="$root/source" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  (cd "$root/source" && "${apt[@]}" source --download-only git && tar -xf git_*.orig.tar.xz --strip-components 1)
  # Under Wine, git's test for a terminal of MSYS crashes on a pipe.
  sed -i s/-DDETECT_MSYS_TTY// "$root/source/config.mak.uname"
  unshare --map-root-user --mount sh -c 'mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"' "$root" \
    make -s -C /source -j"$(nproc)" git.exe uname_S=MINGW uname_R=3 uname_M=x86_64 MSYSTEM=MINGW64 \
    CC=x86_64-w64-mingw32-gcc-win32 AR=x86_64-w64-mingw32-ar CFLAGS=-O0 LDFLAGS=-static \
    'RC=x86_64-w64-mingw32-windres -O coff --preprocessor=x86_64-w64-mingw32-cpp-win32' \
    NO_CURL=1 NO_OPENSSL=1 NO_GETTEXT=1 NO_ICONV=1 NO_EXPAT=1 USE_LIBPCRE=
  cp "$root/source/git.exe" "$tools/git"
  rm -r "$root/source"
}

installTools() {
  need micromamba "It installs the bash and the make for Windows, from conda-forge"
  for package in m2-bash m2w64-make; do
    micromamba create -y -p "$tools/$package" --platform win-64 -c conda-forge "$package" >/dev/null
  done
}

# layOutGit FOLDER puts git, a shell and its commands where Git for Windows has them.
layOutGit() {
  mkdir -p "$1"/{bin,cmd,usr/bin,mingw64/{bin,share/git-core/templates/{hooks,info}}}
  touch "$1/mingw64/share/git-core/templates/info/exclude"
  cp "$tools/git/git.exe" "$1/mingw64/bin"
  for command in upload-pack receive-pack upload-archive; do
    ln "$1/mingw64/bin/git.exe" "$1/mingw64/bin/git-$command.exe"
  done
  cp "$tools/m2w64-make/Library/mingw-w64/bin/mingw32-make.exe" "$1/usr/bin/make.exe"
  GOOS=windows go build -ldflags=-s -o "$1/bin/bash.exe" ./e2e/platforms/standin
  ln "$1/bin/bash.exe" "$1/bin/sh.exe"
  for name in sh bash $(cat e2e/platforms/standin/commands.txt); do
    ln "$1/bin/bash.exe" "$1/usr/bin/$name.exe"
  done
}

if [[ -z ${KIT_TEST_ISOLATED-} ]]; then
  checkMachine
  if [[ ! -e $tools/installed ]]; then
    rm -rf "$tools"
    installWine
    buildGit
    installTools
    touch "$tools/installed"
  fi
  isolate "$@"
fi

ip link set lo up
mount -t tmpfs none "$root/tmp"
# go test builds in the folder that Wine sees too.
export GOTMPDIR=$root/tmp
for folder in /dev /proc "$PWD" "$GOTMPDIR" "$tools/m2-bash"; do
  mkdir -p "$root$folder"
  mount --rbind "$folder" "$root$folder"
done

# Each call of a file's function is a message to Wine's server, which is much slower between two processors.
# So each processor has a Wine of its own, and a test program takes the first that is free.
processors=$(($(nproc) < 4 ? $(nproc) : 4))
cat >"$root/tmp/wine" <<EOF
#!/bin/sh
processor=\$1
shift
exec env -i HOME=/tmp XDG_RUNTIME_DIR=/tmp LANG=C.UTF-8 PATH=/usr/bin:/usr/lib/wine WINEPREFIX=/tmp/\$processor \\
  WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= WINEPATH='C:\Git\mingw64\bin;C:\Git\usr\bin' \\
  KIT_TEST_PROGRAM='C:\kit\kit.exe' KIT_TEST_BASH='Z:$tools/m2-bash/Library/usr/bin/bash.exe' \\
  taskset -c "\$processor" unshare --root="$root" --wd="\$PWD" "\$@"
EOF
cat >"$root/tmp/run" <<EOF
#!/bin/sh
for processor in \$(seq 0 $((processors - 1))); do
  flock --nonblock --close --conflict-exit-code 99 "$root/tmp/\$processor.lock" "$root/tmp/wine" "\$processor" wine64 "\$@"
  status=\$?
  [ \$status = 99 ] || exit \$status
done
exit 99
EOF
chmod +x "$root/tmp/wine" "$root/tmp/run"

drive=$root/tmp/0/drive_c
"$root/tmp/wine" 0 sh -c 'wine64 wineboot -i && wineserver -w' </dev/null >/dev/null 2>&1 || lacks "what Wine needs"
layOutGit "$drive/Git"
GOOS=windows go build -ldflags='-s -w' -o "$drive/kit/" ./cmd/kit
go build -o "$root/tmp/standin" ./e2e/platforms/standin
"$root/tmp/standin" &
for ((processor = processors - 1; processor >= 0; processor--)); do
  ((processor == 0)) || cp -a "$root/tmp/0" "$root/tmp/$processor"
  echo -n "$root/tmp/$processor/drive_c" >"$root/tmp/$processor/drive_c/place"
  "$root/tmp/wine" "$processor" sh -c 'wineserver -p && wine64 wineboot' </dev/null >/dev/null 2>&1
done
GOOS=windows runTests -p "$processors" -timeout 3h -exec "$root/tmp/run" "${@:-./...}"
