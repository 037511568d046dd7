package sorted

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

var format = disk.Format{Name: "sample", Version: 1}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, format disk.Format, records ...Record) {
	t.Helper()
	snapshot, err := Write(t.Context(), dir, format, func(*Snapshot) ([]Record, []byte, error) { return records, []byte("{}"), nil })
	must(t, err)
	must(t, snapshot.Close())
}

func open(t *testing.T, dir string, format disk.Format) *Snapshot {
	t.Helper()
	snapshot, err := Open(dir, format)
	must(t, err)
	t.Cleanup(func() { _ = snapshot.Close() })
	return snapshot
}

func content(t *testing.T, snapshot *Snapshot) map[string]string {
	t.Helper()
	all := map[string]string{}
	for record, err := range snapshot.Range(nil, nil, false) {
		must(t, err)
		all[string(record.Key)] = string(record.Value)
	}
	return all
}

// layered makes a store of three tables, in which newer ones change and delete the records of older.
func layered(t *testing.T) (dir string, want map[string]string) {
	dir, want = t.TempDir(), map[string]string{}
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{4000, 500, 20} {
		var records []Record
		for range count {
			key, value := fmt.Sprint(random.IntN(4000)), strings.Repeat(fmt.Sprint(count), 30*random.IntN(5))
			records = append(records, Record{[]byte(key), []byte(value)})
			want[key] = value
		}
		write(t, dir, format, records...)
	}
	maps.DeleteFunc(want, func(_, value string) bool { return value == "" })
	if names := tableNames(dir); len(names) != 3 {
		t.Fatalf("the tables are %v", names)
	}
	return dir, want
}

func TestALostManifestIsRecovered(t *testing.T) {
	dir, want := layered(t)
	must(t, os.Remove(filepath.Join(dir, manifestName)))
	must(t, os.WriteFile(filepath.Join(dir, "000003 copy.table"), []byte("not ours"), 0o666))
	if found := open(t, dir, format); !found.Recovered() || found.Meta() != nil || !maps.Equal(content(t, found), want) {
		t.Errorf("recovered %v, with %d of %d records", found.Recovered(), len(content(t, found)), len(want))
	}
	write(t, dir, format, Record{[]byte("new"), []byte("value")})
	want["new"] = "value"
	if mended := open(t, dir, format); mended.Recovered() || !maps.Equal(content(t, mended), want) {
		t.Errorf("after a write: recovered %v, with %d of %d records", mended.Recovered(), len(content(t, mended)), len(want))
	}
}

func TestVerifyNamesADamagedTable(t *testing.T) {
	dir, _ := layered(t)
	must(t, open(t, dir, format).Verify())
	path := filepath.Join(dir, tableName(1))
	data, err := os.ReadFile(path)
	must(t, err)
	data[len(data)/2] ^= 1
	must(t, os.WriteFile(path, data, 0o666))
	if err := open(t, dir, format).Verify(); !errors.Is(err, disk.ErrDamaged) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestAnOlderStoreMigratesWithAWrite(t *testing.T) {
	dir, newer := t.TempDir(), disk.Format{Name: format.Name, Version: 2}
	write(t, dir, format, Record{[]byte("kept"), []byte("1")})
	if version := open(t, dir, newer).Version(); version != 1 {
		t.Errorf("before a write the version is %d", version)
	}
	write(t, dir, newer, Record{[]byte("added"), []byte("2")})
	if after := open(t, dir, newer); after.Version() != 2 || len(content(t, after)) != 2 {
		t.Errorf("version %d holds %v", after.Version(), content(t, after))
	}
}
