# shellcheck shell=sh
# What the scripts beside this one share. Each runs from the repository's root.

failed=

# Most of the time goes to compilers, so rustc gets huge pages and Go's collect less often.
# A command that starts with $untuned collects as users' programs do.
untuned=
if [ "$(uname)" = Linux ] && [ -z "${GOGC:-}" ]; then
	export MALLOC_CONF=thp:always,metadata_thp:always GOGC=400
	# shellcheck disable=SC2034 # scripts/test uses it
	untuned="env -u GOGC"
fi

# These folders take minutes to compile, so they are left out unless LARGE=true.
large='(^|/)(examples/(sqlite|tokenizers)|tests/crates|bench/(bundled|sqlite)|bench/examples/native/rust)(/|$)'

thorough() { [ "${THOROUGH:-}" = true ]; }

only_large() { [ "${LARGE:-}" = true ]; }

# in_scope reads paths or import paths, and keeps those to test: the large ones, or else the others.
in_scope() {
	if only_large; then grep -E "$large"; else grep -Ev "$large"; fi || true
}

# sources PATTERN... lists the repository's own files, committed yet or not.
sources() {
	# Not an excluding pathspec: with a long common prefix, git 2.39 then lists nothing.
	git ls-files --cached --others --exclude-standard -- "$@" | sed '\|/testdata/|d' | sort -u |
		while read -r file; do [ ! -e "$file" ] || echo "$file"; done
}

# folders reads paths and prints their folders.
folders() { while read -r file; do dirname "$file"; done | sort -u; }

# A large module may need a newer Go, so it is not even looked into unless it is wanted.
go_modules() { sources go.mod '*/go.mod' | folders | if only_large; then cat; else in_scope; fi; }

# go_packages FLAG... lists those of the current module's packages that are in scope.
go_packages() {
	all=$(go list -find "$@" ./...) || return
	echo "$all" | in_scope
}

cargo_workspaces() { sources '*/Cargo.lock' | folders | in_scope; }

# lacks TOOL reports whether scripts/setup could not install it. Without that script there is only cc.
lacks() {
	[ "${RUSTGO_MISSING+set}" ] || [ "$1" = cc ] || return 0
	case " ${RUSTGO_MISSING:-} " in
	*" $1 "*) return 0 ;;
	*) return 1 ;;
	esac
}

# attempt FOLDER COMMAND... runs a command there, and carries on if it fails.
attempt() {
	folder=$1
	shift
	start=$(date +%s)
	echo "--- $folder: $*"
	(cd "$folder" && "$@") || failed="$failed
    $folder: $*"
	echo "    $folder: $(($(date +%s) - start)) s"
}

# conclude exits, naming the attempts that failed.
conclude() {
	[ -n "$failed" ] || exit 0
	echo "FAILED:$failed" >&2
	exit 1
}
