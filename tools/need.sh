#!/bin/sh
# Makes sure that the tests can find a program: the one on PATH if it will do, else conda-forge's, in .tools.
# Usage: need.sh <program> <conda-forge package> <command that succeeds if the program will do> [<its other programs>]
set -eu
program=$1 package=$2 will_do=$3
if sh -c "$will_do" >/dev/null 2>&1; then exit 0; fi
if ! command -v micromamba >/dev/null; then
  echo "The tests need $package. Put $program on PATH, or install micromamba so that make can fetch it." >&2
  exit 1
fi
rm -rf ".tools/$program"
micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$PWD/.tools/$program" "$package"
mkdir -p .tools/bin
for name in "$program" ${4:-}; do ln -sf "../$program/bin/$name" ".tools/bin/$name"; done
sh -c "$will_do" >/dev/null
