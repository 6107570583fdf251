#!/bin/sh
# A review changes no source.
set -eu
git diff --no-index --stat --exit-code "$(dirname "$0")/project/src" src
