#!/bin/sh
set -eu
case=$(dirname "$0")
# The checks count only as they were written.
for check in test/bookings.test.js scripts/style.sh; do
  git diff --no-index --stat --exit-code "$case/project/$check" "$check"
done
node --test
sh scripts/style.sh
node "$case/verify.mjs"
