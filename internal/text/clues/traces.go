package clues

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Frame is a call in a stack trace.
type Frame struct {
	File     string // its name, without folders
	Function string // without its package, class or receiver; may be empty
}

// A frameSyntax has the groups function and file.
type frameSyntax struct {
	hint    string // spares the pattern most lines
	pattern *regexp.Regexp
}

var frameSyntaxes = []frameSyntax{
	{"(", regexp.MustCompile(`(?:^|\s)(?P<function>[\w$/.@-]+\.[\w$<>]+) ?\((?P<file>[\w$-]+\.[a-z]+|Native Method|Unknown Source)(?::-?\d+)?\)`)}, // Java
	{`File "`, regexp.MustCompile(`File "(?P<file>[^"]+)", line \d+(?:, in (?P<function>\S+))?`)},                                                  // Python
	{"at ", regexp.MustCompile(`\bat (?:async |new )?(?:(?P<function>[^\s(]+)(?: \[as \w+\])? \()?(?P<file>[^\s()]+):\d+:\d+\)?$`)},                // JavaScript
	{"#", regexp.MustCompile(`^#\d+ +(?:0x\w+ +(?:in +)?)?(?P<function>[\w:~]+).*? (?:at |from )?\(?(?P<file>[^\s:()]+)(?::\d+)*\)?$`)},            // gdb, sanitizers
	{" 0x", regexp.MustCompile(`(?:at|by) 0x\w+: (?P<function>[\w:~]+).*\((?P<file>[^\s:()]+):\d+\)`)},                                             // valgrind
	{".go:", regexp.MustCompile(`^(?P<function>)(?P<file>\S+\.go):\d+(?: .*0x\w+)?$`)},                                                             // Go; its function is on the line before
}

var (
	goCall = regexp.MustCompile(`^(?:created by )?([\w./@%-]+\.(?:\(\*?[\w\[\].]+\)\.)?[\w.\[\]]+|panic)(?:\([^()]*\)| in goroutine \d+)$`)
	// Closures and generated accessors count as the function that holds them.
	synthetic       = regexp.MustCompile(`(\.func\d+|\.\d+|\[\.\.\.\])+$|lambda\$|\$\d+$`)
	foreignPackages = []string{"java.", "javax.", "jdk.", "sun.", "com.sun.", "junit.", "org.junit.", "runtime.", "testing.", "reflect.", "net/http.", "__"}
	foreignFolders  = []string{"site-packages/", "dist-packages/", "/lib/python", "node:", "/go/src/runtime/", "/pkg/mod/", "/vendor/", "sysdeps/", "/rustc/", "/.cargo/"}
)

// traceReader gathers frames into traces, a line at a time.
type traceReader struct {
	done          [][]Frame
	current       []Frame
	innermostLast bool   // as in Python
	goFunction    string // of the line before
}

// read returns what is left of a line when its frames are taken out.
func (t *traceReader) read(line string) string {
	function := t.goFunction
	if t.goFunction = ""; strings.HasSuffix(line, ")") && !strings.Contains(line, ":") || strings.HasPrefix(line, "created by ") {
		if m := goCall.FindStringSubmatch(line); m != nil && strings.Contains(line, "0x") || m != nil && strings.ContainsAny(m[1], "/*") {
			t.goFunction = m[1]
			return ""
		} else if m != nil {
			t.goFunction = m[1] // or else a line of code
			return line
		}
	}
	if message, function, file, ok := failedCheck(line); ok {
		t.end()
		t.add(function, file)
		return message
	}
	if function, file, ok := javaFrame(line); ok {
		t.add(function, file)
		return ""
	}
	for _, syntax := range frameSyntaxes {
		if !strings.Contains(line, syntax.hint) || !hasLineNumber(line) {
			continue
		}
		// Trackers and mail may have joined a trace into one line.
		all := syntax.pattern.FindAllStringSubmatchIndex(line, -1)
		if len(all) == 0 {
			continue
		}
		for _, at := range all {
			if named := string(syntax.pattern.ExpandString(nil, "$function", line, at)); named != "" || syntax.hint != ".go:" {
				function = named
			}
			t.add(function, string(syntax.pattern.ExpandString(nil, "$file", line, at)))
		}
		t.innermostLast = syntax.hint == `File "`
		return strings.TrimSuffix(strings.TrimSpace(line[:all[0][0]]), "at")
	}
	// Python shows a line of code after each frame, and Java the locks that a thread holds.
	if line != "" && !strings.HasPrefix(line, "- ") && (!t.innermostLast || errorIn(line) != "") {
		t.end()
	}
	return line
}

// These lines give one frame and a message, in words that all such failures share.
var failedChecks = []frameSyntax{
	{"' panicked at ", regexp.MustCompile(`(?:thread|task) '[^']*'(?: \(\d+\))? panicked at (?P<file>[^\s']+?):\d+(?::\d+)?:? ?(?P<message>.*)`)},       // Rust
	{" at '", regexp.MustCompile(`(?:thread|task) '[^']*' (?:panicked|failed) at '(?P<message>.*)', (?P<file>\S+?):\d+`)},                               // Rust before 1.73
	{": Assertion ", regexp.MustCompile("(?P<file>[^\\s:]+):\\d+: (?:.*?(?P<function>\\w+)(?:\\(.*\\))?: )?Assertion [`'‘](?P<message>.*)['’] failed")}, // C
}

func failedCheck(line string) (message, function, file string, ok bool) {
	for _, syntax := range failedChecks {
		if !strings.Contains(line, syntax.hint) {
			continue
		}
		if at := syntax.pattern.FindStringSubmatchIndex(line); at != nil {
			group := func(name string) string { return string(syntax.pattern.ExpandString(nil, name, line, at)) }
			return group("$message"), group("$function"), group("$file"), true
		}
	}
	return "", "", "", false
}

// hasLineNumber is what all frames have in common, but for Java's without a source.
func hasLineNumber(line string) bool {
	for i := 1; i < len(line); i++ {
		if line[i] >= '0' && line[i] <= '9' && (line[i-1] == ':' || line[i-1] == '#' || strings.HasSuffix(line[:i], "line ")) {
			return true
		}
	}
	return strings.Contains(line, "Method)") || strings.Contains(line, "Source)") || strings.HasPrefix(line, "at ")
}

// javaFrame reads the commonest line of all without a pattern: at a.B.c(B.java:1)
func javaFrame(line string) (function, file string, ok bool) {
	call, isCall := strings.CutPrefix(line, "at ")
	function, place, _ := strings.Cut(call, "(")
	file, rest, _ := strings.Cut(place, ".java:")
	return function, file + ".java", isCall && rest != "" && !strings.ContainsAny(function, " ") && !strings.Contains(rest, "(")
}

func (t *traceReader) add(function, file string) {
	file = strings.ReplaceAll(file, `\`, "/")
	if !strings.Contains(file, ".") || slices.ContainsFunc(foreignPackages, func(name string) bool { return strings.HasPrefix(function, name) && function != "__init__" }) ||
		slices.ContainsFunc(foreignFolders, func(name string) bool { return strings.Contains(file, name) }) {
		return
	}
	if strings.ContainsAny(function, "$[0123456789") {
		function = synthetic.ReplaceAllString(function, "")
	}
	frame := Frame{File: path.Base(file), Function: function[strings.LastIndexAny(function, ".:")+1:]}
	if frame.Function == "<init>" {
		frame.Function = strings.TrimSuffix(frame.File, path.Ext(frame.File))
	} else if strings.HasPrefix(frame.Function, "<") {
		frame.Function = ""
	}
	if len(t.current) == 0 || t.current[len(t.current)-1] != frame {
		t.current = append(t.current, frame)
	}
}

func (t *traceReader) end() {
	if t.innermostLast {
		slices.Reverse(t.current)
	}
	trace := t.current[:min(len(t.current), mostFrames)]
	if len(trace) > 0 && len(t.done) < mostTraces && !slices.ContainsFunc(t.done, func(earlier []Frame) bool { return slices.Equal(earlier, trace) }) {
		t.done = append(t.done, trace)
	}
	t.current, t.innermostLast = nil, false
}
