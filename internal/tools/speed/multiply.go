//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

const (
	erasPerLap = 10 // more would outrun the dates that the index holds
	keysPerEra = 1_000_000
	day        = 24 * 60 * 60
)

// era is one copy of a history, moved in time, with refs, files and issue numbers of its own.
type era struct {
	number int   // 0 for the copy that stays as it is
	shift  int64 // seconds
	after  string
	keys   *regexp.Regexp
}

// multiply replays a clone's history end to end, so that the commits a year stay the same, and writes the issues
// of all eras to a file. Dates before 1970 are not git's, so some eras lie in the future. Past ten eras,
// another lap of them runs over the same years on branches of its own.
func multiply(c clone, eras int, originals []issues.Issue, issuesFile string) error {
	timeline, head, err := planEras(c, eras, originals[0].Key)
	if err != nil {
		return err
	}
	objects, err := c.output("rev-list", "--all", "--objects", "--quiet", "--missing=print")
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	for id := range strings.FieldsSeq(objects) {
		missing[strings.TrimPrefix(id, "?")] = true
	}
	export, err := os.CreateTemp(c.dir, "export-")
	if err != nil {
		return err
	}
	defer os.Remove(export.Name())
	defer export.Close()
	if _, err := c.git(nil, export, "fast-export", "--all", "--no-data", "--signed-tags=strip", "--reencode=yes"); err != nil {
		return err
	}
	stream, feed := io.Pipe()
	defer stream.Close()
	go func() {
		out := bufio.NewWriter(feed)
		var err error
		for i := 0; i < len(timeline) && err == nil; i++ {
			err = timeline[i].replay(bufio.NewReader(io.NewSectionReader(export, 0, 1<<62)), out, missing)
		}
		feed.CloseWithError(errors.Join(err, out.Flush()))
	}()
	if _, err := c.git(stream, nil, "fast-import", "--quiet", "--force"); err != nil {
		return err
	}
	if _, err := c.output("symbolic-ref", "HEAD", head); err != nil {
		return err
	}
	if _, err := c.output("pack-refs", "--all"); err != nil {
		return err
	}
	return writeIssues(issuesFile, timeline, originals)
}

// planEras returns the eras, oldest first, and the branch that ends the first lap.
func planEras(c clone, eras int, key issues.Key) (timeline []era, head string, err error) {
	branch, err := c.output("symbolic-ref", "HEAD")
	if err != nil {
		return nil, "", err
	}
	out, err := c.output("log", "--all", "--format=%at %ct")
	if err != nil {
		return nil, "", err
	}
	var times []int64
	for field := range strings.FieldsSeq(out) {
		seconds, _ := strconv.ParseInt(field, 10, 64)
		times = append(times, seconds)
	}
	first := slices.Min(times)
	span := slices.Max(times) - first + day
	prefix := strings.TrimRight(string(key), "0123456789")
	keys := regexp.MustCompile(`(?i)(` + regexp.QuoteMeta(prefix) + `)([0-9]{1,6})\b`)
	earlier, last := min(min(eras, erasPerLap)-1, int(max(0, first-day)/span)), ""
	for n := range eras {
		lap, step := n/erasPerLap, n%erasPerLap
		e := era{number: (n - earlier + eras) % eras, shift: int64(step-earlier)*span + int64(lap)*day, after: last, keys: keys}
		if step == 0 {
			e.after = ""
		}
		if timeline, last = append(timeline, e), e.ref(strings.TrimSpace(branch)); lap == 0 {
			head = last
		}
	}
	return timeline, head, nil
}

// replay copies the output of git fast-export. Marks need no change: each era overwrites those of the last.
func (e era) replay(in *bufio.Reader, out *bufio.Writer, missing map[string]bool) error {
	for inCommit := false; ; {
		line, err := in.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); word {
		case "commit", "reset":
			inCommit, line = word == "commit", word+" "+e.ref(rest)+"\n"
		case "M":
			// git imports no file whose blob the clone lacks.
			fields := strings.SplitN(rest, " ", 3)
			if missing[fields[1]] {
				continue
			}
			line = fmt.Sprintf("M %s %s %s\n", fields[0], fields[1], e.file(fields[2]))
		case "D":
			line = "D " + e.file(rest) + "\n"
		case "tag":
			inCommit, line = false, "tag "+strings.TrimPrefix(e.ref("refs/tags/"+rest), "refs/tags/")+"\n"
		case "author", "committer", "tagger":
			end := strings.LastIndex(line, "> ") + 2
			digits, zone, _ := strings.Cut(line[end:], " ")
			seconds, _ := strconv.ParseInt(digits, 10, 64)
			line = fmt.Sprintf("%s%d %s", line[:end], max(0, seconds+e.shift), zone)
		case "data":
			size, _ := strconv.Atoi(rest)
			data := make([]byte, size)
			if _, err := io.ReadFull(in, data); err != nil {
				return err
			}
			message := e.renumber(string(data))
			line = fmt.Sprintf("data %d\n%s", len(message), message)
			if next, _ := in.Peek(len("from ")); inCommit && string(next) != "from " && e.after != "" {
				line += "from " + e.after + "\ndeleteall\n"
			}
		}
		if _, err := out.WriteString(line); err != nil {
			return err
		}
	}
}

func (e era) name() string { return fmt.Sprintf("%c%c", 'a'+e.number/26, 'a'+e.number%26) }

// file gives each era its own files. Otherwise every patch would have a twin in each, as none of a real history does.
func (e era) file(name string) string {
	if e.number == 0 || strings.HasPrefix(name, `"`) {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name)) + "-" + e.name() + path.Ext(name)
}

func (e era) ref(name string) string {
	if e.number == 0 {
		return name
	}
	kind, rest, _ := strings.Cut(strings.TrimPrefix(name, "refs/"), "/")
	return fmt.Sprintf("refs/%s/era-%s/%s", kind, e.name(), rest)
}

func (e era) renumber(text string) string {
	if e.number == 0 {
		return text
	}
	return e.keys.ReplaceAllStringFunc(text, func(key string) string {
		parts := e.keys.FindStringSubmatch(key)
		number, _ := strconv.Atoi(parts[2])
		return parts[1] + strconv.Itoa(number+e.number*keysPerEra)
	})
}

func writeIssues(name string, timeline []era, originals []issues.Issue) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	for _, e := range timeline {
		for _, issue := range originals {
			issue.Key = issues.Key(e.renumber(string(issue.Key)))
			for _, date := range []*time.Time{&issue.Created, &issue.Updated, &issue.Resolved} {
				if !date.IsZero() {
					*date = time.Unix(date.Unix()+e.shift, 0).UTC()
				}
			}
			if err == nil {
				err = encoder.Encode(issue)
			}
		}
	}
	return errors.Join(err, file.Close())
}
