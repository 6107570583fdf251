#!/bin/sh
set -eu
case=$(dirname "$0")
git diff --no-index --stat --exit-code "$case/project/vendor" vendor
node --test
node "$case/verify.mjs"
