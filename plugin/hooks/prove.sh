#!/bin/sh
# The board judges its own turns, and every process that it starts has LOOPBOARD_PROCESS.
if [ -n "$LOOPBOARD_PROCESS$LOOPBOARD_CARD" ] || [ "$LOOPBOARD_HOOK" = off ]; then exit 0; fi
# The rest of the plugin needs only a server, which may be another machine's.
command -v loopboard >/dev/null || exit 0
# To Claude Code, exit code 2 means "block", and a Loopboard that lacks the verb would give it at every stop.
loopboard hook || exit 1
