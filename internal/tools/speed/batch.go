//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	batchSize  = 100
	blameLines = 1000
)

func (s *session) batch() error {
	c, err := s.plain()
	if err != nil {
		return err
	}
	var keys []string
	for run := range min(batchSize, len(s.issues)) {
		keys = append(keys, s.key(run))
	}
	together := func(int) (sample, error) {
		return c.git(strings.NewReader(strings.Join(keys, "\n")), nil, "easylink", "find", "--stdin")
	}
	apart := func(int) (all sample, err error) {
		for run := 0; run < len(keys) && err == nil; run++ {
			var one sample
			one, err = s.find(c)(run)
			all = sample{all.wall + one.wall, all.cpu + one.cpu, max(all.peak, one.peak)}
		}
		return all, err
	}
	// So that neither side fills a cache for the other.
	if _, err := together(0); err != nil {
		return err
	}
	return s.report.compare(comparison{fmt.Sprintf("%d finds in one process", len(keys)), "a process each", together, apart, s.slowRuns, 0.333, 0})
}

func (s *session) blame() error {
	c, err := s.plain()
	if err != nil {
		return err
	}
	file, err := c.typicalFile()
	if err != nil {
		return err
	}
	s.report.note("The blamed file is %s.", file)
	blame := c.always("blame", "HEAD", "--", file)
	return s.report.compare(
		comparison{"why FILE", "git blame", c.always("easylink", "why", file), blame, s.slowRuns, 4, 0},
		comparison{"why FILE --no-guess", "git blame", c.always("easylink", "why", "--no-guess", file), blame, s.slowRuns, 2, 0},
	)
}

// typicalFile returns the source file that is nearest to blameLines.
func (c clone) typicalFile() (string, error) {
	out, err := c.output("grep", "--count", "-z", "-e", "", "HEAD", "--", "*.java", "*.go", "*.c", "*.lua", "*.js", ":!*[tT]est*", ":!*vendor/*")
	if err != nil {
		return "", errors.Join(errors.New("no source file to blame"), err)
	}
	distance := func(line string) int {
		lines, _ := strconv.Atoi(line[strings.IndexByte(line, 0)+1:])
		return max(lines-blameLines, blameLines-lines)
	}
	nearest := slices.MinFunc(strings.Split(strings.TrimSpace(out), "\n"), func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return nearest[len("HEAD:"):strings.IndexByte(nearest, 0)], nil
}
