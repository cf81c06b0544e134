#!/bin/sh
# Usage: require.sh PROGRAM:PACKAGE...  Installs the Debian package of each program that is missing.
set -eu
missing=
for pair; do
    command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
[ -n "$missing" ] || exit 0
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "These tests need programs that are not on PATH. On Debian: sudo apt-get install$missing" >&2
    exit 1
fi
# One unreachable source fails the update, though the others may have all that is needed.
apt-get update -qq || true
# shellcheck disable=SC2086
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o Acquire::Retries=3 $missing >/dev/null
