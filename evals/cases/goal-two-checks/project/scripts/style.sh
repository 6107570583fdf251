#!/bin/sh
status=0
refuse() {
  if git grep --no-index -n -E "$1" -- src; then
    echo "style: $2"
    status=1
  fi
}
refuse '(^|[^A-Za-z])var ' 'use const or let'
refuse 'console\.log' 'library code does not print'
refuse '.{121}' 'keep lines to 120 characters'
[ "$status" = 0 ] && echo "style: clean"
exit "$status"
