# shellcheck shell=bash
# Starts a throwaway PostgreSQL with pgvector on loopback, for the tests. Source it:
#
#   source .ci/postgres.sh
#   start_postgres          # exports SEDIMENT_TEST_POSTGRES and SEDIMENT_TEST_POSTGRES_BIN
#   npm test
#   stop_postgres

source "$(dirname "${BASH_SOURCE[0]}")/free-port.sh"

POSTGRES_HOME="${SEDIMENT_CI_HOME:-/opt/sediment-ci}/pg"
POSTGRES_DATA=

start_postgres() {
  [[ -x $POSTGRES_HOME/bin/postgres ]] ||
    micromamba create -y -q -p "$POSTGRES_HOME" -c conda-forge postgresql pgvector || return
  local port
  port=$(free_port)
  POSTGRES_DATA=$(mktemp -d)
  ((EUID)) || chown nobody "$POSTGRES_DATA"
  _postgres initdb -D "$POSTGRES_DATA" -U postgres -A trust -E UTF8 --locale=C.UTF-8 >/dev/null || return
  _postgres pg_ctl -D "$POSTGRES_DATA" -l "$POSTGRES_DATA/log" -w -s start \
    -o "-c listen_addresses=127.0.0.1 -c max_connections=300 -p $port -k $POSTGRES_DATA" || return
  export SEDIMENT_TEST_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres"
  export SEDIMENT_TEST_POSTGRES_BIN="$POSTGRES_HOME/bin"
}

stop_postgres() {
  [[ $POSTGRES_DATA ]] || return 0
  _postgres pg_ctl -D "$POSTGRES_DATA" -m immediate -s stop || true
  rm -rf "$POSTGRES_DATA"
  POSTGRES_DATA=
  unset SEDIMENT_TEST_POSTGRES SEDIMENT_TEST_POSTGRES_BIN
}

# PostgreSQL refuses to run as root.
_postgres() {
  local program="$POSTGRES_HOME/bin/$1"
  shift
  if ((EUID)); then "$program" "$@"; else (cd / && runuser -u nobody -- "$program" "$@"); fi
}
