# shellcheck shell=bash
# Completion for git-easylink. git's own completion calls this function for "git easylink".
_git_easylink() {
	local line=${COMP_LINE:0:COMP_POINT} typed choice
	read -ra typed <<<"$line"
	[[ $line == *[[:blank:]] ]] && typed+=("")
	# bash replaces only what follows the last = or colon.
	local word=${typed[${#typed[@]} - 1]}
	local kept=${word%"${word##*[=:]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r choice _; do
		# A branch may be named like shell code, so each choice is quoted.
		printf -v choice '%q ' "${choice#"$kept"}"
		COMPREPLY+=("$choice")
	done < <(git-easylink __complete "${typed[@]}" 2>/dev/null)
}
complete -o bashdefault -o default -o nospace -F _git_easylink git-easylink
