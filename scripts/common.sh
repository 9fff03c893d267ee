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

# These take minutes to compile, so they get a second architecture only in a thorough run.
largest='examples/tokenizers|tests/crates'

thorough() { [ "${THOROUGH:-}" = true ]; }

# one_arch PACKAGE
one_arch() { ! thorough && echo "$1" | grep -Eq "($largest)\$"; }

# sources PATTERN... lists the repository's own files, committed yet or not.
sources() {
	# Not an excluding pathspec: with a long common prefix, git 2.39 then lists nothing.
	git ls-files --cached --others --exclude-standard -- "$@" | sed '\|/testdata/|d' | sort -u |
		while read -r file; do [ ! -e "$file" ] || echo "$file"; done
}

# folders reads paths and prints their folders.
folders() { while read -r file; do dirname "$file"; done | sort -u; }

go_modules() { sources go.mod '*/go.mod' | folders; }

cargo_workspaces() { sources '*/Cargo.lock' | folders; }

# lacks TOOL reports whether scripts/setup could not install it.
lacks() {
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
