package retrieve

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/people"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/internal/versions"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Places says where in a commit or an issue a term stands.
type Places uint16

const (
	InSubject    Places = 1 << iota // or in an issue's title
	inBody                          // of a message or an issue
	InLanding                       // the message of the merge that brought the commit in
	inFileWords                     // a word of a changed file's name or folder
	AsFileName                      // a changed file's whole name
	AsIdentifier                    // several words written as one
	InError                         // a line of an issue that states an error
	inFrame                         // a stack frame of the project's own

	InMessage = InSubject | inBody
	inProse   = InMessage | InLanding
	InFiles   = inFileWords | AsFileName
)

type placedTerm struct {
	Term   words.Term
	Places Places
}

// At is 1 for a term that stands in any of some places.
func (t placedTerm) At(some Places) float64 { return learn.Indicator(t.Places&some != 0) }

// How much of a commit is read. More is a log, a listing or a bulk change.
const (
	mostMessageBytes = 4096
	mostFiles        = 100
)

// Document is a commit, read once for many queries.
type Document struct {
	*index.Commit
	*Traits
	Prose   string // the message without trailers and URLs
	Landing string
	Terms   []placedTerm
	credits []people.Credit
	Numbers []numbered

	WrittenBy, CommittedBy *identity

	// Read when a query needs them.
	Diff    atomic.Pointer[diff.Summary]
	Release func() versions.Name // the first; its Text is "" if there is none
}

func (r *Reader) DocumentOf(p index.Pos) *Document {
	if d, known := r.documents.Get(p); known {
		return d
	}
	h := r.History
	d := &Document{Commit: h.Commit(p)}
	d.WrittenBy, d.CommittedBy = r.identityOf(d.Author, d.AuthorEmail), r.identityOf(d.Committer, d.CommitterEmail)
	message := words.Clip(d.Message, mostMessageBytes)
	d.Prose, d.credits = words.Prose(message), people.Credits(message)
	if merge := h.LandedBy(p); merge != index.None {
		d.Landing = words.Clip(h.Commit(merge).Message, mostMessageBytes/4)
		d.credits = append(d.credits, people.Credits(cite.Subject(d.Landing))...)
	}
	subject, body, _ := strings.Cut(d.Prose, "\n")
	terms := make([]placedTerm, 0, 256)
	terms = appendTerms(terms, subject, InSubject)
	terms = appendTerms(terms, body, inBody)
	terms = appendTerms(terms, words.Prose(d.Landing), InLanding)
	d.Numbers = appendNumbers(appendNumbers(nil, d.Prose, false), cite.Subject(d.Landing), false)
	lastFolder := ""
	for _, file := range d.FirstFiles() {
		folder, name := words.SplitPath(file.Path)
		if folder != lastFolder {
			terms, lastFolder = appendTerms(terms, folder, inFileWords), folder
			d.Numbers = appendNumbers(d.Numbers, folder, true)
		}
		terms = append(appendTerms(terms, name, inFileWords), placedTerm{words.Whole(name), AsFileName})
		d.Numbers = appendNumbers(d.Numbers, name, true)
	}
	d.Release = sync.OnceValue(func() versions.Name {
		name := versions.Name{Text: h.Release(p)}
		name.Version, _ = versions.Parse(name.Text)
		return name
	})
	d.Terms = slices.Clone(merged(terms))
	d.Traits = traitsOf(h, p, d)
	r.documents.Add(p, d)
	return d
}

func (d *Document) FirstFiles() []index.File { return d.Files[:min(len(d.Files), mostFiles)] }

func (d *Document) PlacesOf(term words.Term) Places {
	at, found := slices.BinarySearchFunc(d.Terms, term, func(t placedTerm, term words.Term) int { return int(t.Term) - int(term) })
	if !found {
		return 0
	}
	return d.Terms[at].Places
}

func appendTerms(terms []placedTerm, text string, at Places) []placedTerm {
	words.Each(text, func(term words.Term, _ string, compound bool) {
		if terms = append(terms, placedTerm{term, at}); compound && at&inProse != 0 {
			terms[len(terms)-1].Places |= AsIdentifier
		}
	})
	return terms
}

// merged lists each term once, in order, with all its places.
func merged(terms []placedTerm) []placedTerm {
	packed := make([]uint64, len(terms)) // plain numbers sort fastest
	for i, t := range terms {
		packed[i] = uint64(t.Term)<<16 | uint64(t.Places)
	}
	slices.Sort(packed)
	kept := terms[:0]
	for _, p := range packed {
		if term := words.Term(p >> 16); len(kept) == 0 || kept[len(kept)-1].Term != term {
			kept = append(kept, placedTerm{Term: term})
		}
		kept[len(kept)-1].Places |= Places(p)
	}
	return kept
}
