#!/bin/sh
set -eu
node "$(dirname "$0")/verify.mjs"
