package clues

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestATraceGivesItsOwnFramesInnermostFirst(t *testing.T) {
	for language, c := range map[string]struct{ text, error, traces string }{
		"Java": {`2024-03-01 09:00:01,123 java.io.IOException: Short header
	at java.io.DataInputStream.readFully(DataInputStream.java:197)
	at org.app.Wire.lambda$readHeader$0(Wire.java:52) ~[app-1.2.jar:1.2]
	at org.app.Session.<init>(Session.java:10)
	at sun.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
Caused by: org.app.Closed
	at org.app.Pool.take(Pool.java:7)`, "IOException: Short header", "[[{Wire.java readHeader} {Session.java Session}] [{Pool.java take}]]"},
		"Java on one line": {`IOException: Short header at org.app.Wire.readHeader(Wire.java:52) at org.app.Pool.take(Pool.java:7)`,
			"IOException: Short header", "[[{Wire.java readHeader} {Pool.java take}]]"},
		"Go": {`panic: runtime error: index out of range

goroutine 7 [running]:
runtime.gopanic({0x4a1f20, 0xc000012345})
	/usr/local/go/src/runtime/panic.go:770 +0x132
example.org/app/wire.(*Reader).readHeader.func1(0xc000010000)
	/src/app/wire/reader.go:52 +0x1d
main.main()
	/src/app/main.go:9 +0x25`, "error: index out of range", "[[{reader.go readHeader} {main.go main}]]"},
		"Python": {`Traceback (most recent call last):
  File "/srv/app/main.py", line 9, in <module>
    serve()
  File "/usr/lib/python3/site-packages/flask/app.py", line 1, in run
    return call()
  File "C:\app\wire.py", line 52, in read_header
    raise ValueError(size)
ValueError: Short header`, "ValueError: Short header", "[[{wire.py read_header} {main.py }]]"},
		"JavaScript": {`TypeError: Short header
    at Wire.readHeader (/srv/app/wire.js:52:13)
    at async /srv/app/main.js:9:1
    at process.tick (node:internal/process/task.js:95:5)`, "TypeError: Short header", "[[{wire.js readHeader} {main.js }]]"},
		"C": {`==12==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602000000011
    #0 0x4f1a2b in read_header /src/app/wire.c:52:7
#1  0x00005555555551a9 in Pool::take (this=0x0, n=3) at src/pool.cc:7
    #2 0x7f0000000001 in __libc_start_main ../csu/libc-start.c:308`, "ERROR: AddressSanitizer: heap-buffer-overflow on address", "[[{wire.c read_header} {pool.cc take}]]"},
	} {
		r := Read(strings.ReplaceAll(c.text, "\n", "\r\n"))
		if !slices.Equal(r.Errors, []string{c.error}) || fmt.Sprint(r.Traces) != c.traces || strings.Contains(r.Prose, "52") {
			t.Errorf("%s: errors %q, traces %v, prose %q", language, r.Errors, r.Traces, r.Prose)
		}
	}
}

func TestALogLosesWhatDiffersFromRunToRun(t *testing.T) {
	line := "2024-03-01T09:00:%02d.123Z lost session 0x1000a2b3c4d%05x of /10.0.0.%d:2181 Conn@1b6d35%02d 123e4567-e89b-12d3-a456-4266141740%02d E1234 0x80070005\n"
	var log strings.Builder
	for i := range 50 {
		fmt.Fprintf(&log, line, i, i, i, i, i)
	}
	if got := Read(log.String()).Prose; got != "lost session of / Conn E1234 0x80070005\n" {
		t.Errorf("%q", got)
	}
}

func TestPointersKnowAFixFromACause(t *testing.T) {
	for text, want := range map[string]Pointer{
		"Committed as 3f9c2ab.":                         {Commit: "3f9c2ab", Fixing: true},
		"This was introduced in r12345":                 {Revision: 12345, Causing: true},
		"See viewvc?view=rev&revision=901902":           {Revision: 901902},
		"Merged https://github.com/acme/app/pull/7":     {Pull: 7, Fixing: true},
		"It does not hang now. A duplicate of app-77.":  {Issue: "APP-77", Fixing: true},
		"This isn't fixed by #12, though it looks like": {Issue: "#12", Fixing: true, Causing: true},
	} {
		if got := Pointers(text); !slices.Equal(got, []Pointer{want}) {
			t.Errorf("%q has %+v, want %+v", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a.Error: x\n\tat a.B.c(B.java:1)\nmain.f(0x1)\n\t/a.go:1\nFile \"a.py\", line 1, in f\n#0 0x1 in f a.c:1\nr1234 PR 5 abcdef12")
	f.Fuzz(func(t *testing.T, text string) {
		r := Read(text)
		if len(r.Prose) > 2*len(text)+1 || len(r.Traces) > mostTraces || len(r.Errors) > mostErrors || len(Pointers(text)) > mostPointers {
			t.Errorf("%q gives %+v", text, r)
		}
	})
}

func TestAFailedCheckIsAFrameAndAMessage(t *testing.T) {
	for line, want := range map[string]Report{
		"thread 'main' panicked at src/replay.rs:2:11:":                {Traces: [][]Frame{{{File: "replay.rs"}}}},
		"thread 'pool' panicked at 'no such slot', src/replay.rs:2:11": {Prose: "no such slot\n", Traces: [][]Frame{{{File: "replay.rs"}}}},
		"app: ../src/pool.c:71: pool_take: Assertion `n > 0' failed.":  {Prose: "n > 0\n", Traces: [][]Frame{{{"pool.c", "pool_take"}}}},
	} {
		if got := Read(line); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v", line, got)
		}
	}
}
