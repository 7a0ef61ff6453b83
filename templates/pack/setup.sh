#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. It installs what the assignment needs and nothing else.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
chmod +x "$here/fairmark"

# need PROGRAM DEBIAN-PACKAGES FEDORA-PACKAGES
need() {
  command -v "$1" >/dev/null && return
  if command -v apt-get >/dev/null; then
    apt-get update
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y $2
  else
    # shellcheck disable=SC2086
    dnf install -y $3
  fi
}

# need_packages DEBIAN-PACKAGES... On another system, the check below says what is missing.
need_packages() {
  command -v apt-get >/dev/null || return 0
  dpkg-query --status "$@" >/dev/null 2>&1 && return
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Ubuntu's plain rustc is too old for the 2024 edition, so take the newest versioned one.
need_rust() {
  need cc gcc gcc
  if ! command -v rustc >/dev/null && command -v apt-get >/dev/null; then
    apt-get update
    newest=$(apt-cache pkgnames rustc-1. | grep -E '^rustc-1\.[0-9]+$' | sort -V | tail -n 1 || true)
    if [ -n "$newest" ]; then
      need "$newest" "$newest" rust
      ln -sf "$(command -v "$newest")" /usr/local/bin/rustc
      need "cargo${newest#rustc}" "cargo${newest#rustc}" cargo
      ln -sf "$(command -v "cargo${newest#rustc}")" /usr/local/bin/cargo
    fi
  fi
  need rustc rustc rust
}

@NEEDS@
"$here/fairmark" doctor
