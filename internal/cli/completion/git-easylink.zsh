#compdef git-easylink
#description recover the links between issues and commits

# zsh's own completion of git calls this function for "git easylink".
_git-easylink() {
	local line
	local -a choices
	for line in ${(f)"$(git-easylink __complete "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
		choices+=("${${${line%%$'\t'*}//:/\\:}}${${line#*$'\t'}:+:${line#*$'\t'}}")
	done
	if (( $#choices )); then
		_describe -t easylink 'git easylink' choices
	else
		_files
	fi
}

# The completion that comes with git, as Homebrew installs it, calls this one, in ksh mode.
_git_easylink() {
	emulate -L zsh
	eval "$_comp_setup"
	CURRENT=$((cword + 1))
	_git-easylink && _ret=0
}

if [[ $funcstack[1] == _git-easylink ]]; then
	_git-easylink "$@" # loaded from fpath
else
	compdef _git-easylink git-easylink
fi
