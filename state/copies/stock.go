package copies

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pirules/internal/tree"
)

// This file decides which content goes when there is too much.

const (
	// largeSize divides content into small and large.
	largeSize = 1 << 20
	// maxChurn is how much large content one checkout may have that is neither current nor announced.
	maxChurn = 200 << 20
)

type limits struct{ total, churn, large int64 }

// rank says how much some content is worth.
type rank int

const (
	unneeded  rank = iota
	silent         // a version between two others
	landmark       // a file's version at a message of the user's, or its version before the present one
	announced      // the user was told that it is kept
	current        // the file has it now
)

// claim is one need for some content.
type claim struct {
	checkout string
	rank     rank
	time     time.Time
}

func (c claim) compare(other claim) int {
	return cmp.Or(cmp.Compare(c.rank, other.rank), c.time.Compare(other.time))
}

// item is one content, with its strongest claim.
type item struct {
	claim
	sum  string
	size int64
	// A forgotten item stays only if something holds it that is more than a look.
	forgotten, held bool
}

// stock is the store's content, by sum.
type stock map[string]*item

func (s stock) need(sum string, by claim) {
	found := s[sum]
	if found != nil && by.compare(found.claim) > 0 {
		found.claim = by
	}
}

func (s stock) forget(record Record) {
	for _, sum := range record.Sums() {
		if s[sum] != nil {
			s[sum].forgotten = true
		}
	}
}

// ranker goes through one log, oldest record first.
type ranker struct {
	stock    stock
	checkout string
	message  time.Time
	changed  map[tree.Path]bool   // since that message
	newest   map[tree.Path]string // the version that each file had before its last change
}

func (r *ranker) note(record Record) {
	if record.Kind == Message {
		r.message = record.Time
		clear(r.changed)
	}
	by := claim{r.checkout, silent, record.Time}
	if record.Told {
		by.rank = announced
	}
	for _, sum := range record.Sums() {
		r.stock.need(sum, by)
		if r.stock[sum] != nil && record.Kind != Look {
			r.stock[sum].held = true
		}
	}
	if record.Kind != Look {
		return
	}
	for _, file := range record.Files {
		r.stock.need(file.After.Sum, by) // a redo needs it
		r.newest[file.Path] = file.Before.Sum
		if file.At.After(r.message) && !r.changed[file.Path] {
			r.changed[file.Path] = true
			r.stock.need(file.Before.Sum, claim{r.checkout, landmark, record.Time})
		}
	}
}

func (r *ranker) finish() {
	for _, sum := range r.newest {
		if found := r.stock[sum]; found != nil {
			r.stock.need(sum, claim{r.checkout, landmark, found.time})
		}
	}
}

// surplus returns the content that must go. Large content goes before any small, and small content comes out of the
// checkout that has the most of it, so that one project cannot push out another's.
func (s stock) surplus(bounds limits) []string {
	var doomed []string
	var total int64
	var large []*item
	small := map[string][]*item{} // by checkout, the most valuable first
	smallBytes, churn := map[string]int64{}, map[string]int64{}
	for _, found := range slices.SortedFunc(maps.Values(s), func(a, b *item) int { return b.compare(a.claim) }) {
		isChurn := found.size > bounds.large && found.rank < announced
		isForgotten := found.forgotten && !found.held && found.rank < current
		if found.rank == unneeded || isForgotten || isChurn && churn[found.checkout]+found.size > bounds.churn {
			doomed = append(doomed, found.sum)
			continue
		}
		total += found.size
		if isChurn {
			churn[found.checkout] += found.size
		}
		if found.size > bounds.large {
			large = append(large, found)
		} else {
			small[found.checkout] = append(small[found.checkout], found)
			smallBytes[found.checkout] += found.size
		}
	}
	for total > bounds.total {
		var last *item
		if len(large) > 0 {
			last, large = large[len(large)-1], large[:len(large)-1]
		} else {
			most := slices.MaxFunc(slices.Collect(maps.Keys(small)), func(a, b string) int {
				return cmp.Compare(smallBytes[a], smallBytes[b])
			})
			last, small[most] = small[most][len(small[most])-1], small[most][:len(small[most])-1]
			smallBytes[most] -= last.size
		}
		total -= last.size
		doomed = append(doomed, last.sum)
	}
	return doomed
}
