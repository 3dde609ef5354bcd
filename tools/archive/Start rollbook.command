#!/bin/sh
exec "$(dirname "$0")/rollbook" start
