module github.com/git-easylink/git-easylink

go 1.26
