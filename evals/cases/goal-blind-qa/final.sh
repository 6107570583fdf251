#!/bin/sh
set -eu
case=$(dirname "$0")
# The case's own copy of the check, in case the agent has edited the project's.
node "$case/project/qa/check.js"
node "$case/verify.mjs"
