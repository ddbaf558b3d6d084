#!/usr/bin/env bash
# OSS-Fuzz keeps its own copy of this file, so the build itself is in the checkout.
exec .clusterfuzzlite/build.sh
