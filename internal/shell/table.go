package shell

import "strings"

// Tables here are slices whose rows list names in a string. Unlike maps, they cost nothing at start-up.

// Listed reports whether word is one of the space-separated words in list.
func Listed(list, word string) bool {
	for word != "" {
		i := strings.Index(list, word)
		if i < 0 {
			break
		}
		end := i + len(word)
		if (i == 0 || list[i-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		_, list, _ = strings.Cut(list[i:], " ")
	}
	return false
}

// Row is a row of a table of programs.
type Row interface {
	// Programs returns the space-separated names that the row describes.
	Programs() string
}

// Index remembers which rows describe each program, since a long command line uses a few programs often.
type Index[R Row] map[string][]*R

// Find returns the rows of table that describe a program, in order.
func (index *Index[R]) Find(table []R, program string) []*R {
	rows, known := (*index)[program]
	if known {
		return rows
	}
	for i := range table {
		if Listed(table[i].Programs(), program) {
			rows = append(rows, &table[i])
		}
	}
	if *index == nil {
		*index = Index[R]{}
	}
	(*index)[program] = rows
	return rows
}
