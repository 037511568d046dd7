package rank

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
)

// places says where in a commit or an issue a term stands.
type places uint16

const (
	inSubject    places = 1 << iota // or in an issue's title
	inBody                          // of a message or an issue
	inLanding                       // the message of the merge that brought the commit in
	inFileWords                     // a word of a changed file's name or folder
	asFileName                      // a changed file's whole name
	asIdentifier                    // several words written as one
	inError                         // a line of an issue that states an error
	inFrame                         // a stack frame of the project's own

	inMessage = inSubject | inBody
	inProse   = inMessage | inLanding
	inFiles   = inFileWords | asFileName
)

type placedTerm struct {
	term   words.Term
	places places
}

// at is 1 for a term that stands in any of some places.
func (t placedTerm) at(some places) float64 { return indicator(t.places&some != 0) }

// How much of a commit is read. More is a log, a listing or a bulk change.
const (
	mostMessageBytes = 4096
	mostFiles        = 100
)

// document is a commit, read once for many queries.
type document struct {
	*index.Commit
	*traits
	prose   string // the message without trailers and URLs
	landing string
	terms   []placedTerm
	credits []people.Credit
	numbers []numbered

	writtenBy, committedBy *identity

	// Read when a query needs them.
	diff    atomic.Pointer[diff.Summary]
	release func() versions.Name // the first; its Text is "" if there is none
}

func (r *Ranker) documentOf(p index.Pos) *document {
	if d, known := r.documents.Get(p); known {
		return d
	}
	h := r.history
	d := &document{Commit: h.Commit(p)}
	d.writtenBy, d.committedBy = r.identityOf(d.Author, d.AuthorEmail), r.identityOf(d.Committer, d.CommitterEmail)
	message := words.Clip(d.Message, mostMessageBytes)
	d.prose, d.credits = words.Prose(message), people.Credits(message)
	if merge := h.LandedBy(p); merge != index.None {
		d.landing = words.Clip(h.Commit(merge).Message, mostMessageBytes/4)
		d.credits = append(d.credits, people.Credits(cite.Subject(d.landing))...)
	}
	subject, body, _ := strings.Cut(d.prose, "\n")
	terms := make([]placedTerm, 0, 256)
	terms = appendTerms(terms, subject, inSubject)
	terms = appendTerms(terms, body, inBody)
	terms = appendTerms(terms, words.Prose(d.landing), inLanding)
	d.numbers = appendNumbers(appendNumbers(nil, d.prose, false), cite.Subject(d.landing), false)
	lastFolder := ""
	for _, file := range d.files() {
		folder, name := words.SplitPath(file.Path)
		if folder != lastFolder {
			terms, lastFolder = appendTerms(terms, folder, inFileWords), folder
			d.numbers = appendNumbers(d.numbers, folder, true)
		}
		terms = append(appendTerms(terms, name, inFileWords), placedTerm{words.Whole(name), asFileName})
		d.numbers = appendNumbers(d.numbers, name, true)
	}
	d.release = sync.OnceValue(func() versions.Name {
		name := versions.Name{Text: h.Release(p)}
		name.Version, _ = versions.Parse(name.Text)
		return name
	})
	d.terms = slices.Clone(merged(terms))
	d.traits = traitsOf(h, p, d)
	r.documents.Add(p, d)
	return d
}

func (d *document) files() []index.File { return d.Files[:min(len(d.Files), mostFiles)] }

func (d *document) placesOf(term words.Term) places {
	at, found := slices.BinarySearchFunc(d.terms, term, func(t placedTerm, term words.Term) int { return int(t.term) - int(term) })
	if !found {
		return 0
	}
	return d.terms[at].places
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
		packed[i] = uint64(t.term)<<16 | uint64(t.places)
	}
	slices.Sort(packed)
	kept := terms[:0]
	for _, p := range packed {
		if term := words.Term(p >> 16); len(kept) == 0 || kept[len(kept)-1].term != term {
			kept = append(kept, placedTerm{term: term})
		}
		kept[len(kept)-1].places |= places(p)
	}
	return kept
}
