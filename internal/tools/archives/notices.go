package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// notices gathers the licences of Go and of the modules linked for a target, which ask to travel with a binary.
func notices(target string) ([]byte, error) {
	const format = "{{if eq .ImportPath `runtime`}}Go\t{{.Root}}{{end}}" +
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listed, err := output(targetEnv(target), "go", "list", "-deps", "-f", format, mainPackage)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listed)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		before := text.Len()
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s\n\n%s\n", module, entry.Name(), licence)
		}
		if text.Len() == before {
			log.Printf("%s has no licence file", module)
		}
	}
	return text.Bytes(), nil
}
