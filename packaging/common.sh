# shellcheck shell=bash disable=SC2034
# What each system's `package PROGRAM FOLDER` begins with. It ends in the checkout.
set -euo pipefail

mkdir -p "${2:?usage: $0 PROGRAM FOLDER}"
program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
out=$(cd "$2" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")/.."

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The manual, and the licences of all that the program embeds.
copy_documents() {
    mkdir -p "$1"
    cp -R README.md ARCHITECTURE.md LICENSE THIRD-PARTY-LICENSES.txt docs "$1"
}
