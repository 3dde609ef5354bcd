# Shared by the build scripts: finds what a target needs, or installs it where it may.

# need PACKAGE:COMMAND ... installs the Debian packages whose commands are missing.
need() {
  local each missing=()
  for each; do command -v "${each#*:}" > /dev/null || missing+=("${each%:*}"); done
  [ ${#missing[@]} = 0 ] && return
  if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then
    echo "Install ${missing[*]} first." >&2
    exit 1
  fi
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

# from_conda FOLDER PACKAGE ... puts conda-forge's packages on the PATH.
from_conda() {
  local folder="$PWD/target/$1"
  shift
  [ -d "$folder/bin" ] || micromamba create -q -y -p "$folder" -c conda-forge "$@" > /dev/null
  export PATH="$folder/bin:$PATH"
}

# Whether this Rust has the target's standard library, or rustup can add it.
has_target() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" 2> /dev/null
}

use_conda_rust() {
  from_conda tools rust=1.96 rust-src=1.96 rust-std-wasm32-unknown-unknown
}

# SQLite is C, and only clang compiles that to WebAssembly.
prepare_wasm() {
  need clang:clang llvm:llvm-ar
  has_target wasm32-unknown-unknown || use_conda_rust
  export CC_wasm32_unknown_unknown=clang AR_wasm32_unknown_unknown=llvm-ar
  # The usual stack of 1 MB is too small for the longest expression.
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=8388608"
  # These parts of SQLite would only add to the download.
  local unused=(FTS5 RTREE SESSION PREUPDATE_HOOK BYTECODE_VTAB DBPAGE_VTAB DBSTAT_VTAB STMTVTAB MATH_FUNCTIONS API_ARMOR)
  export SQLITE_WASM_RS_FLAGS="${unused[*]/#/-USQLITE_ENABLE_} -DSQLITE_OMIT_WAL"
}
