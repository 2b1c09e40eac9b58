package rules

import (
	"cmp"
	"slices"
	"strings"
)

// Window is the model's context, in tokens. Each field is 0 when the host does not know it.
type Window struct{ Size, Used int }

const (
	// usualWindow stands in for a size that is not known.
	usualWindow = 200_000
	// replyReserve is what Pi keeps free for the model's reply, by default.
	replyReserve = 16_384
	// recentTokens is how much of the latest messages Pi's compaction keeps, by default.
	recentTokens = 20_000
	// promptTokens allows for the system prompt and a compaction's summary.
	promptTokens = 8_000

	// maxUnused is how often a rule may be sent for a paused call, and be gone again before the retry.
	maxUnused = 2
	// leftOutDigest stands for the digest in the id of a file that the model was only told about.
	leftOutDigest = "@left-out"
)

// tokensIn estimates the tokens in so many bytes of text.
func tokensIn(bytes int) int { return (bytes + 3) / 4 }

func isLeftOut(id string) bool { return strings.HasSuffix(id, leftOutDigest) }

// room returns how many tokens one message of rules may take.
func (w Window) room() int {
	size := w.Size
	if size <= 0 {
		size = usualWindow
	}
	// Rules that load always return after each compaction. If they filled what it frees, it would never end.
	freedByCompaction := size - replyReserve - recentTokens - promptTokens
	most := min(max(freedByCompaction, size/4), size/2)
	// A short message is sent into a full context too: it sets off a compaction, which keeps it.
	least := min(size/10, recentTokens/2)
	free := size - w.Used - min(replyReserve, size/4)
	return min(max(free, least), most)
}

// due returns what must be sent for the matches: the text of what fits, and the place of what does not.
func (c *Catalog) due(m *Memory, matches []Match) []*item {
	co := c.newCollector(m)
	for _, match := range matches {
		co.collect(match)
	}
	room := c.host.Window.room()
	for _, it := range slices.SortedStableFunc(slices.Values(co.items), byPriority) {
		it.leftOut = it.leftOut || it.tokens > room || m.Unused[it.key] >= maxUnused
		if it.leftOut {
			it.id = it.key + leftOutDigest
		} else {
			room -= it.tokens
		}
	}
	return slices.DeleteFunc(co.items, func(it *item) bool { return co.loaded[it.id] })
}

// byPriority orders items for the room that there is. The user's own come first, so that no project can crowd them
// out. Then come those that a call waits for, and within each group the smallest, so that the most rules load.
func byPriority(a, b *item) int {
	rank := func(it *item) int {
		switch {
		case it.match.folder.isUsers:
			return 0
		case it.match.acts():
			return 1
		}
		return 2
	}
	return cmp.Or(rank(a)-rank(b), a.tokens-b.tokens)
}
