#!/bin/sh
set -eu
cp -R "$(dirname "$0")/project/." .
# The gateway's log: all is well until it starts to ask for qop.
node -e '
for (let at = 0; at < 120; at++) {
  const time = new Date(Date.UTC(2025, 2, 3, 9, at)).toISOString();
  const result = at < 80 ? "200 qop=none" : `401 qop=auth nc=${(at - 79).toString(16).padStart(8, "0")} bad response`;
  console.log(`${time} GET /readings/${at} user=sensor ${result}`);
}' > gateway.log
