// Command git-easylink recovers the links between issues and commits.
package main

import "github.com/git-easylink/git-easylink/internal/cli"

func main() { cli.Main() }
