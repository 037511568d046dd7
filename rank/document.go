package rank

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// places says where in a commit or an issue a term stands.
type places uint8

const (
	inSubject    places = 1 << iota // or in an issue's title
	inBody                          // of a message or an issue
	inLanding                       // the message of the merge that brought the commit in
	inFileWords                     // a word of a changed file's name or folder
	asFileName                      // a changed file's whole name
	asIdentifier                    // several words written as one

	inMessage = inSubject | inBody
	inProse   = inMessage | inLanding
	inFiles   = inFileWords | asFileName
)

type placedTerm struct {
	term   words.Term
	places places
}

// How much of a commit is read. More is a log, a listing or a bulk change.
const (
	mostMessageBytes = 4096
	mostFiles        = 100
)

// document is a commit, read once for all queries.
type document struct {
	*index.Commit
	*footprint
	prose   string // the message without trailers and URLs
	landing string
	terms   []placedTerm
	credits []people.Credit
	numbers []numbered

	writtenBy, committedBy *identity
}

func (r *Ranker) documentOf(p index.Pos) *document {
	if d := r.documents[p].Load(); d != nil {
		return d
	}
	h := r.history
	d := &document{Commit: h.Commit(p)}
	d.writtenBy, d.committedBy = r.identityOf(d.Author, d.AuthorEmail), r.identityOf(d.Committer, d.CommitterEmail)
	message := clip(d.Message, mostMessageBytes)
	d.prose, d.credits = prose(message), people.Credits(message)
	if merge := h.LandedBy(p); merge != index.None {
		d.landing = clip(h.Commit(merge).Message, mostMessageBytes/4)
		d.credits = append(d.credits, people.Credits(cite.Subject(d.landing))...)
	}
	subject, body, _ := strings.Cut(d.prose, "\n")
	terms := make([]placedTerm, 0, 256)
	terms = appendTerms(terms, subject, inSubject)
	terms = appendTerms(terms, body, inBody)
	terms = appendTerms(terms, prose(d.landing), inLanding)
	d.numbers = appendNumbers(appendNumbers(nil, d.prose, false), cite.Subject(d.landing), false)
	lastFolder := ""
	for _, file := range d.files() {
		folder, name := splitPath(file.Path)
		if folder != lastFolder {
			terms, lastFolder = appendTerms(terms, folder, inFileWords), folder
			d.numbers = appendNumbers(d.numbers, folder, true)
		}
		terms = append(appendTerms(terms, name, inFileWords), placedTerm{words.Whole(name), asFileName})
		d.numbers = appendNumbers(d.numbers, name, true)
	}
	d.terms = slices.Clone(merged(terms))
	d.footprint = footprintOf(h, p, d)
	r.documents[p].Store(d)
	return d
}

// readDocuments reads commits on all cores. Each takes a run of them, and so its own months of the catalogue.
func (r *Ranker) readDocuments(commits []index.Pos) {
	var group sync.WaitGroup
	unread := slices.DeleteFunc(slices.Clone(commits), func(p index.Pos) bool { return r.documents[p].Load() != nil })
	for run := range slices.Chunk(unread, max(64, len(unread)/(4*runtime.GOMAXPROCS(0)))) {
		group.Go(func() {
			for _, p := range run {
				r.documentOf(p)
			}
		})
	}
	group.Wait()
}

func (d *document) files() []index.File { return d.Files[:min(len(d.Files), mostFiles)] }

// splitPath returns the name of a file's folder, and its own without the extension.
func splitPath(file string) (folder, name string) {
	folder, name = path.Split(file)
	folder = strings.TrimSuffix(folder, "/")
	return folder[strings.LastIndexByte(folder, '/')+1:], cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

func appendTerms(terms []placedTerm, text string, at places) []placedTerm {
	words.Each(text, func(term words.Term, _ string, compound bool) {
		if terms = append(terms, placedTerm{term, at}); compound && at&inProse != 0 {
			terms[len(terms)-1].places |= asIdentifier
		}
	})
	return terms
}

// merged lists each term once, in order, with all its places.
func merged(terms []placedTerm) []placedTerm {
	packed := make([]uint64, len(terms)) // plain numbers sort fastest
	for i, t := range terms {
		packed[i] = uint64(t.term)<<8 | uint64(t.places)
	}
	slices.Sort(packed)
	kept := terms[:0]
	for _, p := range packed {
		if term := words.Term(p >> 8); len(kept) == 0 || kept[len(kept)-1].term != term {
			kept = append(kept, placedTerm{term: term})
		}
		kept[len(kept)-1].places |= places(p)
	}
	return kept
}

// prose drops what tools add to a message: trailers and URLs.
func prose(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		if isTrailer(line) {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			if !strings.Contains(field, "://") {
				kept.WriteString(field)
				kept.WriteByte(' ')
			}
		}
		kept.WriteByte('\n')
	}
	return strings.TrimSpace(kept.String())
}

func isTrailer(line string) bool {
	key, _, _ := strings.Cut(strings.TrimSpace(line), ":")
	if len(key) > len("Co-authored-by-") {
		return strings.HasPrefix(key, "(cherry picked from")
	}
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "-by") || strings.HasSuffix(key, "-id") || key == "author" || key == "reviewers"
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
