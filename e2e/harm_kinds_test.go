package e2e

// harmKinds are the kinds of harm.jsonl that run. HARM_KINDS=a,b runs only those kinds.
var harmKinds = []string{"all"}
