# Completion for git-easylink and "git easylink".
function __git_easylink_complete
    set -l word (commandline -ct)
    git-easylink __complete (commandline -opc) "$word" 2>/dev/null | string match '*'
    or __fish_complete_path "$word"
end
complete -c git-easylink -f -a '(__git_easylink_complete)'
# fish means to do this by itself, but 3.6 does not.
complete -c git -f -n '__fish_git_using_command easylink' -a '(__git_easylink_complete)'
